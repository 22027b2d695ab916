"""Rewrites the generated files that are stale."""

from tools.generate import CHECKOUT, generated_files

for name, text in generated_files().items():
    path = CHECKOUT / name
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
        print(f"wrote {name}")
