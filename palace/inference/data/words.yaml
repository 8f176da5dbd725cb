# Applied to a rule's text before it is split.
respelled:
  '\b(?:e\.g\.?|i\.e\.|eg\.|for (?:example|instance))[,:]?': such as
  '\betc\.': etc
  '^\W*[❌🚫⛔✗✘]\W*?\s*(?:(?:do not|don.t|never|avoid|no)\b:?)?': 'never '
  '(?<=`) ?[❌🚫⛔✗]': ' never;'
  '`?\bsnake[_ -]?case\b`?': snakecase
  '`?\b(?:kebab|dash)[_ -]?case\b`?': kebabcase
  '`?\b(?:pascal|upper ?camel)[_ -]?case\b`?': pascalcase
  '`?\bcamel[_ -]?case\b`?': camelcase
  '\b(lower|upper)[ -]case\b': \1case
  '\bfile ?names?\b': filename
  '(?<!^)(?<![.:*] )(?<!\*)\b(?-i:Go)\b|^(?-i:Go)\b(?= (?:code|file|source|package|test|dev|style|guid|best|conv|coding)|\W*$)': golang
  '[≤<]=? ?(?=\d)': 'under '
  '(?<=\bcommit )titles?\b': subject
  '\b(?:pull|merge)[ -]requests\b': prs
  '\bmaven\b': '`mvn`'
  '(?<=\S)—(?=\S)': ' — '
  '(?<=`)\**\s+\**(?=not\** +`)': ', '
  ',? (?:for any reason|under any circumstances),?': ''
  '(?<=\w) ?→ ?(?=third|local)': ', '
  '’': "'"

# Forms that the stemmer would miss, or would make the same as another word. "Runs" describes, where "run" orders.
roots: {
  repository: repo, repositories: repo, todos: todo, provided: provided,
  using: use, used: use, usage: use, ran: run, written: writ, wrote: writ, left: leav, done: done, made: mak, does: does, excepted: excepted, exception: exceptn, exceptions: exceptn,
  going: go, goes: go, avoids: avoids, commits: commits, named: named, called: called, has: hav, is: be, are: be, been: be,
  modification: modify, deletion: delet, pr: pr, prs: pr, ids: id, ran: run, its: it, nothing: nothing, anything: anything, everything: everything, as: as, us: us, hands: hands,
  note: note, notes: note, noted: note, none: none, theme: theme, themes: theme, press: press, apply: apply, applies: apply,
  generated: generated, permitted: permit, forbidden: forbid, general: general, limits: limit, "no": "no", "on": "on",
  commitment: commitment, commitments: commitment, amendment: amendment, amendments: amendment,
  runs: runs, executes: executes}

# Any sentence may hold these.
plain: >
  a an the any all every each or and nor , either both be it they them that this these those we you i your our my
  yourself do must may shall should can will please just ever always strictly absolutely completely entirely totally also
  therefore again anymore anywhere everywhere here there have important note critical directly manually simply new
  still so too now themselves itself like such etc anything everything then consistently

# What each reader may pass over.
commands: >
  use call called invoke run execute launch start type pass add issue attempt command binary tool cli flag option switch
  subcommand bare plain raw old legacy deprecated system global globally wide installed editor interactive destructive
  proactively leave back dangerous operation git script invocation rule reach resort only standalone
code: >
  use call called invoke pass add put write leave reach rely depend contain include introduce declare commit ship appear extend
  subclass inherit bring define set function method statement keyword operator annotation decorator macro block comment
  directive api library package module dependency builtin import expression chain prop debug stray leftover behind
  inline bare plain raw old legacy deprecated archived attribute construct argument parameter check follow require
  enforce maintain provide proper properly explicit standard style syntax only get strict convention ensure keep
  mandatory hardcode handling back debugger file source code clause sure make unresolved invoke format apply accept create policy native builtin rule pattern
paths: make golden primitive proactively exactly leave original expected output workflow ci code file folder directory dir tree content generated auto vendored treat existing whole entire git
filenames: >
  page all take test file filename name named naming module use follow convention write extension take suffix create add called make catch
  generic contain only get give letter form prefix backup copy source style word do migration must
gates: >
  quality sequence of with run execute make sure ensure verify pass succeed clean green need require follow command check test suite lint linter
  full first locally successfully remember validator validation project entire whole step only once order mandatory
  finish checklist formatter format complete unit confirm
messages: >
  leave clear meaningful descriptive from use follow write include contain add put have need require carry keep make format convention specification spec style
  standard message line subject title trailer footer prefix marker tag word mention reference start valid summary text
  append enforce form pattern adhere conform description mood strict somewhere first short concise body section separate rule
protection: branch direct straight change protected code
branches: >
  use follow name named naming create prefix start begin format pattern convention match give contain include put
  hyphen with shortest practical type work descriptive branch letter character word separate only call keep somewhere form short
excepting: excepted except exception unless but only save apart other than from for with of allow fine ok okay sole one

# A title with any other word is about some one thing, so a rule on code under it may not be for all code.
titles: >
  code coding style guide guideline convention standard rule requirement practice best good general core key common
  essential basic principle policy preference constraint restriction hard strict mandatory non negotiable golden
  development dev engineering project repo codebase language specific source quality hygiene cleanliness clean
  pattern anti antipattern idiom pitfall gotcha mistake avoid never no not dos ts forbidden banned prohibited thing what
  how work working write writing agent ai assistant claude instruction contributing contribution contributor reminder
  import dependency package module library type typing typed safety safe hint annotation error exception handling
  log logging output debug debugging comment documentation doc docstring format formatting lint linting linter naming name
  security secure secret syntax modern function variable string line length limit size file structure organization
  test testing unit tool tooling toolchain command environment setup manager management workflow process git
  commit branch version control static analysis checklist review misc miscellaneous other additional
  of for in on to with about follow use usage before after when
