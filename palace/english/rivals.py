"""Things that do one job: to be for one of a group is to be against the others."""

TOOLS = (
    ("npm", "pnpm", "yarn", "bun"),
    ("pip", "poetry", "pipenv", "uv", "conda"),
    ("docker", "podman"),
    ("jest", "vitest", "mocha"),
    ("pytest", "unittest"),
    ("httpx", "requests"),
    ("polars", "pandas"),
    ("black", "yapf", "autopep8"),
    ("rg", "grep"),
)
STYLES = (
    ("tabs", "spaces"),
    ("single", "double"),
    ("rebase", "merge"),
    ("camel", "snake", "kebab", "pascal"),
    ("camelcase", "snakecase", "pascalcase"),
    ("british", "american"),
    ("absolute", "relative"),
    ("uppercase", "lowercase"),
    ("plural", "singular"),
    ("short", "long"),
)
TOOL_NAMES = frozenset(tool for group in TOOLS for tool in group)
