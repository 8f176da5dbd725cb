# The lines with which common runners sum up a run. A sort is what gates are usually named.

pytest:
  sort: tests
  failed: '^=* ?(?:\d+ \w+, )*[1-9]\d* (?:failed|errors?)\b.* in \d'
  passed: '^=* ?[1-9]\d* passed\b.* in \d'

unittest:
  sort: tests
  failed: '^FAILED \((?:failures|errors)='
  passed: '^Ran [1-9]\d* tests? in .*\s+OK\b'

jest, vitest:
  sort: tests
  failed: '^ *(?:Tests|Test Suites|Test Files):? +[1-9]\d* failed'
  passed: '^ *Tests:? +(?:\d+ \w+, )*[1-9]\d* passed'

mocha:
  sort: tests
  failed: '^ *[1-9]\d* failing$'
  passed: '^ *[1-9]\d* passing\b'

playwright:
  sort: tests
  failed: '^ +[1-9]\d* failed$'
  passed: '^ +[1-9]\d* passed \('

bun:
  sort: tests
  failed: '^ *[1-9]\d* fail$|^\(fail\) '
  passed: '^ *[1-9]\d* pass\n(?:.*\n){0,2} *0 fail$'

node:
  sort: tests
  failed: '^[#ℹ] fail [1-9]\d*$'
  passed: '^[#ℹ] fail 0$'

go:
  sort: tests
  failed: '^FAIL(?:$|\t)|^ *--- FAIL: '
  passed: '^ok +\t?\S+\s+(?:\d\S*s|\(cached\))(?!.*no tests to run)'

cargo:
  sort: tests
  failed: '^test result: FAILED|^error: test failed'
  passed: '^test result: ok\. [1-9]\d* passed'

nextest:
  sort: tests
  failed: '^ *Summary .* [1-9]\d* failed'
  passed: '^ *Summary .* [1-9]\d* passed'

rspec, mix, minitest:
  sort: tests
  failed: '^\d+ (?:examples?|tests?|runs),.* [1-9]\d* (?:failures?|errors?)'
  passed: '^[1-9]\d* (?:examples?|tests?|runs),.* 0 failures'

phpunit:
  sort: tests
  failed: '^(?:FAILURES|ERRORS)!$'
  passed: '^OK(?: \(\d+ tests?|, but)'

dotnet:
  sort: tests
  failed: '^Failed! +- Failed:'
  passed: '^Passed! +- Failed: +0'

ctest:
  sort: tests
  failed: 'tests passed, [1-9]\d* tests failed'
  passed: '^100% tests passed'

ruff:
  sort: lint
  failed: '^Found [1-9]\d* errors?(?:\.$| \(\d+ fixed, [1-9]\d* remaining)|^[1-9]\d* files? would be reformatted'
  passed: '^All checks passed!|\(\d+ fixed, 0 remaining\)|^\d+ files? already formatted'

eslint:
  sort: lint
  failed: '^✖ \d+ problems? \([1-9]\d* errors?'
  passed: '^✖ \d+ problems? \(0 errors|^✔ No ESLint warnings'

prettier:
  sort: lint
  failed: 'Code style issues (?:were )?found'
  passed: '^All matched files use Prettier code style'

golangci-lint:
  sort: lint
  failed: '^[1-9]\d* issues?:$'
  passed: '^0 issues\.$'

rubocop:
  sort: lint
  failed: 'inspected, [1-9]\d* offenses? detected'
  passed: 'inspected, no offenses detected'

mypy:
  sort: types
  failed: '^Found [1-9]\d* errors? in \d+ files?'
  passed: '^Success: no issues found'

pyright:
  sort: types
  failed: '^[1-9]\d* errors?, \d+ warnings?'
  passed: '^0 errors, \d+ warnings?'

tsc:
  sort: types
  failed: '\berror TS\d+: '
  passed: '\bFound 0 errors\.'

vite, next:
  sort: build
  failed: '^error during build|^Failed to compile|^> Build (?:error|failed)'
  passed: '^✓ built in \d'

maven, gradle:
  failed: '^(?:\[INFO\] )?BUILD FAIL(?:URE|ED)'
  passed: '^(?:\[INFO\] )?BUILD SUCCESS'

rustc:
  failed: '^error: could not compile'
  passed: '^ +Finished .* in [\d.ms ]+\s*\Z'
