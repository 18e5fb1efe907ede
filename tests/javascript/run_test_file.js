// Runs one generated test file after its set-up file, and prints what came of it.
const tests = [];
globalThis.marks = [];
globalThis.test = (_, body) => tests.push(body);

let outcome;
try {
  for (const module of Deno.args) await import(module);
  outcome = JSON.stringify(tests.map((body) => body()));
} catch (error) {
  outcome = `error: ${error}`;
}
console.log(JSON.stringify({ outcome, marks: globalThis.marks.map(String) }));
