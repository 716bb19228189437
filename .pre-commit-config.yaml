# The hooks run the tools that `make lint` installs, at the versions that it pins.
repos:
  - repo: local
    hooks:
      - id: format
        name: format with ruff and Biome
        entry: make format
        language: system
        pass_filenames: false
        files: \.(py|js|jsx|css)$
      - id: lint
        name: lint, check types and check imports
        entry: make lint
        language: system
        pass_filenames: false
        files: \.(py|js|jsx|css|toml)$
