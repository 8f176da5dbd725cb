about: forbids lines of code over $max characters, unless they hold a URL or cannot be broken
fix: Break the line, so that each part has at most $max characters.
parameters: {max: 120}
paths: [$code]
checks:
  - {check: text, forbid: ['^(?=.{$max}.)(?!.*(?:://|noqa|eslint-disable|nolint))[ \t]*\S+[ \t]+\S.*']}
bad: [{path: a.py, text: "total = first_of_many + second_of_many + third_of_many + fourth_of_many + fifth_of_many + sixth_of_many + seventh_of_many"}]
good: [{path: a.py, text: "total = sum(many)"}]
