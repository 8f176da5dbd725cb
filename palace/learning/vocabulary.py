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
add that|add this|add it|put that|put this|put it|save that|save this|write that|write this|this belongs|that belongs
a rule|rule to|always|never|md that|md to say|md so|md $ ^|note that|note this|remember|record that|record this
stick that
""")
STORING = listed("add put save write note record remember store stick append update belongs document make goes")
REMEMBER = phrases("""
^ remember that|^ remember this|^ remember $|^ remember we|^ remember i|^ remember for|please remember
you remember that $|^ remember to always|^ remember to never|^ memorize|^ memorise|^ make a note of that
^ note that for|^ note for the future|keep that in mind|to remember that|to remember this|^ remember it
""")
DECLARED = phrases("""
as a rule|general rule|ground rule|rule of thumb|standing rule|standing instruction|standing preference|standing order
standing directive|hard rule|^ new rule|permanent rule|team rule|wide rule|our rule|my rule|house rule|house style
general principle|as a general|our convention|my convention|our policy|team policy|our practice|our style
style guide calls|make it a habit|your default|anything you write|everything you write|code you write|you write for me
in all my projects|in my projects|in my repos|non negotiable|that is policy|is the rule|that is the rule|as a standing
is a standing|now and later|keep doing it that way|keep it that way|keep it like that|that is the convention
future conversation|how many times|i have told you|i told you|i have asked before|i keep telling|i keep having to
keep repeating|as always|like always|like every other time|keep to that|how i like to work|do not ever|ever do that
all sessions|every session|future sessions|do that again $|we standardised|we standardized|for future reference $ i
^ for future reference|^ for the future|^ in future|^ in the future $|^ next time $|next time you|^ next time do
^ next time please|^ next time just|for next time|every task|goes for everything|goes for all|goes for every
now or later|now or ever|here or elsewhere|how i want us to|how we do things|how we work|not how we|future code
as with all our|ever again|third time i|second time i|^ general note|goes for anything|anything else you write
so you do not forget|so that you do not forget|lesson learned
""")
FROM_NOW_ON = phrases("""
from now on|going forward|moving forward|from here on|from this point|from today|henceforth|^ in the future|in general
under no circumstances|no exceptions|without exception|from now $
""")
ADDRESSES = phrases("^ can you|^ could you|i want you|i would like you|you should|you can|you must|i want to be")
HEDGES = listed("might may maybe perhaps probably tidy")
NOT_OUR_WAY = phrases("^ we never|^ we always|not something we do|we do not do that|we do not do this|we just do not")
WHOLE_PROJECT = phrases("""
this repo|this project|this codebase|this code base|this repository|this monorepo|this team|our codebase|our repo
whole codebase|this system|this crate|project wide|repo wide|everywhere|throughout|ever $|here $|all our|all of our
in our|our team|every time $|every commit|each commit|every pr|any new|every new|all new|for all|for any
""")
BANNED = phrases("""
is banned|are banned|is forbidden|are forbidden|off limits|is prohibited|are prohibited|not yours to
none of your business|^ you must not|^ you must never|^ you should never|^ you should always|^ you must always
you are not allowed|you are never
""")
OBLIGED = phrases("""
must|should|need to|needs to|have to|has to|always|never|not allowed|is required|are required|is mandatory|belong
belongs
""")
STRONG_TASTE = phrases("""
i never want|i do not ever|i always want|i like my|i would rather you|i do not like it when you
""")
TASTE = phrases("""
i prefer|i hate|i can not stand|i dislike|i do not like|i do not want|we do not want|my preference|^ prefer
please prefer|i only care|i only want|i want all|i want every|i use|i manage|not a fan of|^ default to|^ stick to
my taste|the way i like|i like to
""")
TOLD_BEFORE = phrases("you keep|you have again|you again|are you back to|i keep finding|why do you keep")
ASK_FIRST = phrases("""
without asking me|without asking $|without asking first|unless i ask|unless i say|unless i tell|unless i explicitly
unless asked|check with me before|ask me before|ask before|ask me first|my ok|my approval|my permission|on your own
only when i|when i request|without telling me|without checking with me|without me asking|my go ahead
""")
MY_JOB = phrases("""
is my job|are my job|is mine to|are mine to|i always do that myself|i do those myself|on my own whenever
""")
WHENEVER = phrases("""
whenever you|whenever i ask|whenever i say|any time you|anytime you|every time you|each time you|when i ask|when i say
^ when you create|^ when you add|^ when you write|^ when you make|^ when you change|^ when you touch|^ when you commit
^ when you finish|^ when you open|before you tell me|before telling me|^ before you start|you write $|you create $
you write me|you write for|you add $
""")
JUST_NOW = phrases("""
for now|this time|this once|just this|just for|this one|this ticket|yesterday|for today|for the moment|right now
today only|temporarily|this task|this pr|for this script|for this test|this particular|this quick|in that function
in this function|in this file|on this screen|on this page|from now until|until we|until the|not yet|yet $
at the moment|this session|tonight|this afternoon|one off|for the demo|i meant|this branch|here only|only here
for this $|in this case|this week|this change|this commit|until i have|until i am|this migration|this run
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
use run keep ask check wait do no never always only please avoid prefer write put leave commit push skip stop follow
tell give include read start stick name make add create open update test be just let call treat default explain reply
answer show verify work branch squash document pin mention list format lint plan
""")
WAYS_OF_WORKING = listed("""
use prefer require never always only avoid keep put write follow pin name indent ban stick treat run manage commit
squash
""")
QUESTION_WORDS = listed("why what how where which who is are does did should would could can will was were shall")
# After "never" or "always", these show that it is no order.
NOT_VERBS = listed("""
mind seen heard been had on the a an in at null good knew thought got around about true false zero empty off there $
""")
