about: forbids f-strings as a logging call's message
fix: Write `%s` in the message, and pass the values as further arguments.
python:
  kind: call
  all:
    - has: {field: function, regex: '(?i)(^|[._])log(ger|ging)?\.(debug|info|warning|error|exception|critical)$'}
    - has: {field: arguments, has: {kind: string, nthChild: 1, has: {kind: interpolation}}}
bad: [{path: a.py, text: 'logger.info(f"saved {name}")'}]
good: [{path: a.py, text: 'logger.info("saved %s", name)'}]
