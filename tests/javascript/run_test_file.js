// A worker that runs one generated test file after its set-up file, and says what came of it.
const tests = [];
globalThis.marks = [];
globalThis.test = (_, body) => tests.push(body);

self.onmessage = async ({ data: modules }) => {
  let outcome;
  try {
    for (const module of modules) await import(module);
    outcome = JSON.stringify(tests.map((body) => body()));
  } catch (error) {
    outcome = `error: ${error}`;
  }
  self.postMessage({ outcome, marks: globalThis.marks.map(String) });
};
