/** Runs in the browser. It searches the list, and ties the drawing's buttons to it. It reads no data but the page. */
export const SCRIPT = `
const all = (selector) => [...document.querySelectorAll(selector)];
const [controls] = all(".controls");
if (controls) {
  const FIRST_ROWS = 50;
  const [search] = all("[type=search]"), [status] = all("[role=status]"), [more] = all("#more"), [unpick] = all("#unpick");
  const filters = all(".controls [data-group]"), pickers = all("[data-pick]"), strands = all("[data-chains]");
  const rows = all(".rows > details").map((element) => ({
    element,
    text: element.textContent.toLowerCase(),
    group: element.dataset.group,
    picks: element.dataset.picks.split(" "),
  }));
  let group = "", picked, limit = FIRST_ROWS;

  const show = () => {
    const words = search.value.toLowerCase().split(/\\s+/);
    let found = 0;
    for (const row of rows) {
      const fits = (!group || row.group === group) && (!picked || row.picks.includes(picked.dataset.pick)) &&
        words.every((word) => row.text.includes(word));
      row.element.hidden = !(fits && ++found <= limit);
    }
    const count = found.toLocaleString("en");
    status.textContent = found === 0 ? "No match" : found > limit ? "First " + limit + " of " + count : count + " shown";
    more.hidden = found <= limit;
    unpick.hidden = !picked;
    unpick.textContent = picked ? picked.dataset.name + " \\u00d7" : "";
    for (const button of filters) button.setAttribute("aria-pressed", button.dataset.group === group);
    for (const button of pickers) button.setAttribute("aria-pressed", button === picked);
  };
  const narrow = () => {
    limit = FIRST_ROWS;
    show();
  };
  const light = (button) => {
    const chains = button?.dataset.chains?.split(" ");
    for (const strand of strands) {
      strand.classList.toggle("dim", !!chains && !strand.dataset.chains.split(" ").some((id) => chains.includes(id)));
    }
  };
  const pick = (button) => {
    picked = button;
    group = "";
    light(button);
    narrow();
  };

  search.oninput = narrow;
  unpick.onclick = () => {
    pick();
    search.focus();
  };
  more.onclick = () => {
    const last = rows.findLast((row) => !row.element.hidden);
    limit = Infinity;
    show();
    last.element.firstElementChild.focus();
  };
  for (const button of filters) {
    button.onclick = () => {
      group = button.dataset.group;
      narrow();
    };
  }
  for (const button of pickers) {
    button.onmouseenter = button.onfocus = () => light(button);
    button.onmouseleave = button.onblur = () => light(picked);
    button.onclick = () => {
      pick(button === picked ? undefined : button);
      controls.nextElementSibling.querySelector("details:not([hidden])")?.scrollIntoView({ block: "nearest" });
    };
  }
  document.onkeydown = (event) => {
    if (event.key === "/" && event.target !== search) {
      event.preventDefault();
      search.focus();
    } else if (event.key === "Escape") {
      search.value = "";
      pick();
    }
  };
  controls.hidden = false;
  show();
}
`;
