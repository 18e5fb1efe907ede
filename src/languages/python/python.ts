import type { Language } from "../language.ts";

export const python: Language = {
  name: "python",
  dialects: { ".py": "python" },
  omittedEndings: [".py", "/__init__.py"],
  installers: [
    ["requirements-dev.txt", "python3 -m pip install pytest -r requirements-dev.txt"],
    ["requirements.txt", "python3 -m pip install pytest -r requirements.txt"],
    ["pyproject.toml", "python3 -m pip install pytest -e ."],
    ["setup.py", "python3 -m pip install pytest -e ."],
  ],
  extractor: async () => (await import("./extract/extract_python.ts")).loadExtractor(),
  project: () => import("./project/open_project.ts"),
  commands: () => import("./commands_for.ts"),
};
