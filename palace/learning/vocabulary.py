"""The phrases that the cues look for. `^` and `$` are a clause's ends.

They are phrases and not patterns, since compiling patterns would spend the prompt hook's time.
"""

from palace.english.rivals import TOOL_NAMES
from palace.english.words import listed

Phrases = tuple[str, ...]


def phrases(text: str) -> Phrases:
    return tuple(f" {phrase.strip()} " for phrase in text.replace("\n", "|").split("|") if phrase.strip())


RULE_FILES = phrases("""
claude md|agents md|agent md|gemini md|cursorrules|cursor rules|copilot instructions|your memory|to memory|in memory $
your rules|your instructions|rules file|rule file|instructions file|project rules|project memory|claudemd
""")
A_RULE = phrases("""
add that|add this|add it|put that|put this|put it|save that|save this|write that|write this|note that|note this
record that|record this|this belongs|that belongs|a rule|the rules|rule to|always|never|remember|md that|md to say|md so
md $ ^|guidance|guideline|guidelines|make sure|so you|so it
""")
STORING = listed("add put save write note record remember store stick append update belongs document make goes")
REMEMBER = phrases("""
^ remember that|^ remember this|^ remember $|^ remember we|^ remember i|^ remember for|please remember
you remember that $|^ remember to always|^ remember to never|^ memorize|^ memorise|^ make a note of that
^ note that for|^ note for the future|keep that in mind|to remember that|to remember this|^ remember it
""")
DECLARED = phrases("""
as a rule|general rule|ground rule|rule of thumb|standing rule|standing instruction|standing preference|hard rule
^ new rule|team rule|our rule|my rule|house rule|house style|as a general|our convention|our policy|team policy
is the rule|is the convention|anything you write|code you write|in all my projects|how many times|i have told you
i told you|i keep telling|do not ever|^ for future reference|^ for the future|^ in future|^ in the future $
^ next time $|next time you|for next time|ever again|is how we|not how we|not how i want|i remind you|as always
like always|same as before|every other time|standing directive|goes for everything
""")
FROM_NOW_ON = phrases("""
from now on|going forward|moving forward|from here on|henceforth|^ in the future|in general|no exceptions
wherever we can|wherever you can|wherever possible|whenever possible
""")
ADDRESSES = phrases("^ can you|^ could you|i want you|i would like you|you should|we should|you must")
HEDGES = listed("might may maybe perhaps probably tidy")
NOT_OUR_WAY = phrases("^ we never|^ we always|we do not do that|we do not do this")
WHOLE_PROJECT = phrases("""
in this repo|in this project|in this codebase|in this repository|in our codebase|everywhere|ever $
""")
BANNED = phrases("""
is banned|are banned|is forbidden|are forbidden|off limits|^ you must not|^ you must never|^ you should never
^ you should always|^ you must always|^ we should always|^ we should never|you are not allowed
i never want|i always want
""")
OBLIGED = phrases("""
must|should|need to|needs to|have to|has to|always|never|not allowed|is required|are required|is mandatory|belong
belongs|needs|go
""")
TASTE = phrases("""
i prefer|i hate|i dislike|i do not like|i do not want|we do not want|my preference|^ prefer|please prefer|^ stick to
^ we should not|^ do not forget|each commit|every commit
""")
TOLD_BEFORE = phrases("you keep|you have again|you back to")
ASK_FIRST = phrases("""
without asking me|without asking $|without asking first|unless i ask|unless i say|unless i tell|unless i explicitly
unless asked|check with me before|ask me before|ask before|ask me first|my approval|my permission|without telling me
only when i|on your own
""")
WHENEVER = phrases("""
whenever you|whenever i ask|whenever i say|any time you|anytime you|every time you|each time you|^ when i ask
^ when you create|^ when you add|^ when you write|^ when you change|^ when you commit|^ when you finish
""")
JUST_NOW = phrases("""
for now|this time|this once|just this|just for|this one|this ticket|for today|for the moment|right now|temporarily
this task|this pr|for this script|for this test|this particular|in that function|in this function|in this file
on this page|until we|until the|until i|not yet|yet $|at the moment|this session|one off|i meant|this branch|here only
only here|for this $|in this case|this week|this change|this commit|this comment|this migration|this run
""")
TAKEN_BACK = phrases("""
just kidding|only joking|never said|never asked|never told|never mind|just this once|only this time
""")

# What rules about the work speak of.
WORK = TOOL_NAMES - {"requests", "black"} | listed("""
commit commits committing committed branch branches pr prs mr push pushing pushed rebase merge amend squash git diff
diffs tests test testing suite lint linter linting formatter typecheck mypy ruff eslint prettier biome pyright
changelog docs comment comments docstring docstrings jsdoc readme import imports export exports dependency
dependencies deps library libraries package packages lockfile migration migrations mock mocks fixtures types hints
annotations naming names variable variables function functions class classes component components helper helpers code
files folder tabs spaces indent indents indentation quotes semicolons camelcase snake_case kebab pascalcase typescript
async await promise const sql query queries timestamps utc floats float cents strings literal literals hardcode
hardcoded logger logging print exceptions refactor refactoring spelling english emoji emojis replies answers summary
summaries recaps reviews pathlib todo todos css styles tailwind secrets env config constants enums interfaces
generated worktree scripts makefile ifs script shell bash infra terraform file module modules unit e2e regression
loops fstrings formatting hooks props schema
""")
# What wishes about the product speak of.
PRODUCT = listed("""
user users customer customers player players admin admins guest guests visitor visitors button buttons page pages
screen modal dialog sidebar menu dropdown tooltip banner toast popup icon header footer panel tab form field click
clicks clicked tap taps scroll hover show shows shown display displays displayed visible hidden appear appears render
renders picked selected sorted redirect redirects notification notifications email emails cart checkout invoice
invoices order orders account accounts login app dashboard chart game enemy enemies endpoint response retry retries
cache job jobs upload emit emits send sends sent request server bot cli output report
""")
SYMPTOMS = listed("""
crash crashes crashed fails failing failed hangs hanging returning throws throwing broken bug timeout freezes jumps
slow flaky stuck finishes fires firing loads resolves arrives null investigate seems seen
""")
CHOICES = TOOL_NAMES - {"requests", "black"} | listed("""
tabs spaces ruff ripgrep pathlib const var async await rebase quotes semicolons camelcase snake_case kebab typescript
eslint biome prettier mypy pyright flake8 axios
""")
TASK_VERBS = listed("""
add write make create fix set change rename move put replace update remove delete implement build convert show list
find check explain tell give generate sort refactor document draft translate turn enable disable configure look search
count print revert undo try open bump split port read summarise summarize help go switch migrate swap
""")
ORDER_VERBS = listed("""
use run keep ask check wait do no never always only please avoid prefer leave commit push skip stop follow include start
stick name test be just let call treat default reply answer verify work branch squash pin mention format lint plan
""")
WAYS_OF_WORKING = listed("""
use prefer require never always only avoid keep put write follow pin name indent ban stick treat run manage commit
squash
""")
QUESTION_WORDS = listed("why what how where which who is are does did should would could can will was were shall")
# A clause with one of these says how to do something.
DIRECTING = listed("use run try switch prefer stick install instead fine ok okay")
# After "never" or "always", these show that it is no order.
NOT_VERBS = listed("""
mind seen heard been had on the a an in at null good knew thought got around about true false zero empty off there $
""")
