# The ways to say a thing, in the notation that `wordings.py` describes.

list: § ((, | [,] (and|or|nor|and or)) [the|a|an] §)*
paths: ¶ ((, | [,] (and|or|nor)) [the] ¶)*
modal: (must|should|shall|may|can|will|do)
agent: ([the|an|all] [ai] (agent|assistant|llm|contributor|developer)|claude|ai)
project: (this|the|our|these|my) [whole|entire] (repo|repository|monorepo|project|codebase|code base|workspace|crate|package|app|machine|box|sandbox|team|fork)
verb: |
  (use|run|call|add|write|edit|put|keep|make|create|follow|prefer|fix|tell|ask|wait|let|pick|change|regenerate|open|wrap|return|
  leave|name|capitalize|capitalise|start|include|commit|push|stage|remove|delete|update|see|define|declare|report|move|sort|rely|
  handle|check|ensure|verify|convert|import|pass|propagate|reach|go|try|merge|rebase|read|avoid|stay|execute|treat)

# Clauses
order-so-far: |
  (prefix|one of|format|with|(edit|modify) [auto] generated file) $
  ^ (never|do not|no|must [not]|always|avoid|forbidden|banned|exception|not allowed|read only [for @agent]|use)+ [run|use|edit|modify|touch|call|import|commit|delete] $
list-of-verbs: ^ (never|do not) ~ [~] (, ~ [~])+ [,] or
joint: |
  as > (it|they) (be (~|§)|will|hide|can|may|break|cause|make|dump|throw)
  [,] > (because|since|so (that|we|they)|meaning|otherwise|though|although|but|unless|except|apart from|other than|with the exception|save for)
  , > (so|as (it|they|the|this|that)|which|then|it be|that be|they be|this be|not even|even|especially|including|regardless)
  (,|[,] and) > [then|just|please|also|therefore|always] (never|do not|no|always|must|you|we|@modal not|be|will be)|, > (it|they) (get|be|will)
  (,|[,] and) > [then|just|please|also] @verb (§|~)
  (,|[,] and) > (not|never)
  [,] > (instead of|rather than|in place of)
  , > § (be|@modal)|, > [always|please] (run|execute) $
exception: |
  ^ [the] [only|one|sole] (unless|except|exception|apart from|other than|with the exception|save for|[but] only (if|when|do|after))
  ^ (however|if you [really] (must|have to|do) ($|,)|outside)
  ^ (use|defer|add|do|allow|keep) … only (if|when|for|where)
  § (excepted|be the [one|only|sole] exception) $
reason: § be not $|^ (there be no §|because|since|[so] (we|they) can|so that|as (it|they|the|this|that)|which|otherwise|though|although|not even|even|especially|including|regardless)
permission: |
  no need to|be not (require|need|necessary|mandatory)|(be|remain) [still|also|always|perfectly] (fine|ok|okay|allowed|acceptable|permitted|harmless|enough|safe|fair game|exempt)
  ^ [but] you (may|can) [still] @verb
  (can|may) stay|^ (fine|ok|okay|allowed) (in|for)
contrast: ^ (not > (§|~ §|~ ~ §|~ [~] [~] $)|never > [plain|bare|raw|a|to|in|on|with] [system|globally installed] §|instead of|rather than|in place of)
frame: ^ [but|and] (if|when|whenever|while|once|during|after|before|prior to|in|on|for|inside|under|within|to|where|until|(every|each|any) time)
examples: "[,] (such as|like|as in) … $"
examples-as-subject: (such as|like) > @list @modal
open-ended: (such as|like|etc|so on)
spelled-out: ^ [such as|like] @list [,] [etc|and so on] $
qualifying-aside: ^ [max] line (length|width)|^ no ~ [~] $|^ (or @verb|unless|except|not §|never|only (if|when|in|for)|if|when|outside|§ excepted)|(be|remain) (fine|ok|allowed)
and-others: (etc|so on|other prefix)
qualifies-the-last: ^ (except|exception|unless|but|however|only (if|when|do)|(it|this|that) be (fine|ok|okay|allowed)|if [~] [~] (must|necessary|unavoidable))

# What adds nothing
idle: |
  (in|on|for|to|from|across|throughout|within) @project
  ^ (so|and|but|then|meaning|that mean|which mean|most importantly|heads up|whatever you do) [,]
  ^ @agent > (@modal|never|be)|^ please
  ^ @project > (use|be|follow|require)
  ^ @project does > not
  (for|by|as) @agent
  [,] (at all [time]|no exception|no matter what|of any kind|in (any|all it [be]|every) form|or (similar|the like|equivalent)|when editing|in general) [,]
idle-in-orders: |
  (by hand|by yourself|on your own|do not forget [to]|remember to|(make|be) sure [to|that]|need to|have to)
  (use|call|import|modify) (of|to) > §|such as > §|be to > be|be allowed to|end up|(in|to|into) [the] source $|(in|to|into) commit code
  (in|to|into) [the|any|new] [source] code $|^ error handle|by > (invoke|run|call) §
  (from|in|at) the [repo|project|workspace] root [directory]
purpose: |
  [in order] to (verify|validate|ensure|check|catch|make sure|confirm|keep|avoid|prevent|see|fix|update|regenerate|format|maximize|improve|maintain|enforce|auto|run all)
  for (clarity|readability|consistency|maintainability|type safety|better|improved|cleaner|performance $)
purpose-of-a-ban: (to (avoid|ensure|prevent)|for (clarity|readability|consistency|security reason|performance $))
motive: ^ [in order] to (protect|preserve|avoid|prevent|ensure|keep|maintain)
time-word: (before|after|when|whenever|if|unless|except|until|where)

# Polarity
negation: |
  (never [ever]|not|no|neither|nobody|nothing|zero|no longer|not to be) [be] [therefore] [allowed|permitted|accepted|acceptable|tolerated|welcome|authorised|authorized|an option|the answer]
  (not|never) [be] (allowed|permitted|authorised|authorized|your) to
  (avoid|forbid|ban|prohibit|disallow|reject|refrain from|steer clear of|stay away from|stop|unacceptable|illegal|taboo|bad)
  (off limit|off the table|out of (bound|the question)|a no (go|no))
  (under no circumstance|at no (point|time)|on no account|there be no (situation|case|reason) (in which|where|to)|do not have permission to)
  (does|do) not belong [in|$]|have no (place|business)|only (human|i|maintainer)
  (strip [out]|remove|get rid of) (every|all|any) > §
  (hands off|keep your hands off|(stay|keep) out of|read only|[as] frozen|immutable)
  (leave|keep) > … (alone|untouched|out of|off)|to a human $|be left [exactly] as (it|they) be
  ^ (skip|omit) > § [on|in]
off-limits: (off limit|out of bound|hands off|(stay|keep) out|read only|frozen|immutable|alone|untouched|as (it|they) be)
refers-back: |
  (it|them|they|those|these|that|this|one|either|both|any|there) [directly|manually|by hand|again|back|anywhere|flag|file|alone|to §] $
  ^ (it|they|these|those|be|must|may|should|will)|use it|(delete|move|remove) them|edit there|bring it back
  (not|never) [(edit|modify|run|use) [directly|manually|by hand]] $
somebody-elses-ban: ^ (they|it) [@modal] (never|not)
in-that-place: (there|(to|in) it) $
has-its-object: ^ [the] §|(never|not|no|nor) [~] [~] §
talked-about: |
  ^ [the|a|an|use of|run|call|call to] [stray|old] @list
  (everything|anything|file|original|code|primitive|output) (in|under|inside) [the] @paths|never need @list
  (replace|drop|migrate (from|off)|move (from|off)|rip out|maintain|own|write|regenerate|generate) [the] @list
advises: ^ [always|please|we|you|only|must] (@verb|separate|type|search|log|stage|spell|build|compare|@list [only] $|~ [~] [~] [@modal] (use|take|go|run|end))
use-this: ^ [always|please|just] use [the] @list
advice-for-a-place: ^ use § … (inside|within|in) ~ [~] $
done-through: ^ @verb ~+ > (through|via) §
lent-verb: (prefer|consider|try|ideally|generally|edit|modify|import|filename|extension|make [~] change)
qualifier: (for|in|on|to|inside|within|when|if|at|from|where|everywhere|outside) (~|§)*
consent: |
  [,] (unless|until|[except|only] (when|if)) [i|the user|user|you|it|they] [be|have] [explicitly|specifically|expressly|directly] [be] (ask|request|instruct|told|tell|say|approve|direct|authorize) [you|it|for it|for one|for them|so|otherwise] [to [do so]] [by (the user|me)] [explicitly] $
  without [first] [the user|my|user] [explicit|express|prior] [user] (permission|approval|confirmation|consent|request|instruction|[be] ask [the user|me]) [from (the user|me)] [first] $
ask-first: |
  ^ [always] (ask|confirm|check with) [the user|me] [first|for (permission|approval|confirmation)] [first] before [you]
  ^ only > [create|make|open] (commit|commits|push|amend|[a] @pr) [change] $
only-in: |
  only [be] [allowed|appear|use|import|call|permitted] (in|inside|from|under|within) [the] (@paths|test)
  ^ only [(code|file) in] @paths > (may|can)

# Scope
tests: (test|spec|testing)
folder: (folder|directory|dir|file|tree)
place: |
  (in|inside|under|within|to) [the] @paths [@folder]
  ^ [the] (code|anything|everything|component|original|[~] primitive) (in|inside|under) [the] @paths [@folder]
  ^ @paths > @modal (not|never) (import|call|use|depend|contain)
  (in|inside|within) [a|the|any|your] [unit] test [code|file]
  ^ (test|spec) > [@modal] (use|call|import)
  ^ test > (file|module|filename)
outside: (outside [of]|everywhere except [in]) [the] (@paths [@folder]|test [code|file])
in-shipped-code: in (production|library|application|app|shipped|non test) code
excepted-place: "[in|under|inside] [the] (@paths [@folder]|test [code|file])"
language: (python|javascript|js|typescript|ts|golang|rust|java|kotlin|swift|c|'c++'|'c#'|ruby|php|scala|elixir|dart|lua|sql|css|stylesheet)
in-language: "[in|for|from] [the|all] @language [(or|and) @language] [code|source|project]"
permits-it: |
  (it|they|this|that|these|those) (be|remain) [still|also|perfectly] (fine|ok|okay|allowed|acceptable|permitted|exempt)
  ^ [but] (fine|ok|okay|allowed|test)|^ [obviously] in test
way-out: |
  (unless|except|exception|however|exempt|default|last resort|escape hatch|opt out|only (if|when|for|in|where|after|with))
  (be|remain) [still|also|perfectly] (fine|ok|okay|allowed|acceptable|permitted|tolerated)|you (may|can) [still] @verb
  (only|one|sole) (legitimate|valid|acceptable|allowed|permitted|place|time|case)|(if|when|where) [you|it be] [really|truly|absolutely] (must|have to|need to|necessary|unavoidable)
users-word: |
  (unless|until|if|when|after) [i|the user|user|you|they] [be|have] [explicitly|specifically|expressly] (ask|request|instruct|told|tell|say|approve)
  (with|without|get|need|require) [the user|my|user] [explicit|express|prior] [user] (permission|approval|confirmation|consent)
sets-a-condition: ^ (when|whenever|if|while|during|once|for|in|inside|on|to|before|after)
reading-is-fine: ^ (read|print|view|list)

# Moments
committing: (commit|make a commit|create a commit|check in)
requesting: "[open|create|submit|raise|file|send] [a|an|the|your|each|every|any] @pr|submit"
pr: (pr|pull request|merge request)
finishing: |
  (finish|conclude|complete|finalize|wrap up|hand (it|work|the work) back|hand (off|over)|stop|end [the|your|a] turn|be done|respond)
  (say|claim|declare|call|consider|mark|report) [that] [it|a|the|any|your] [task|work|change] [be|as] (done|finish|complete)
moment-object: "[a|the|any|your|all] [@language] [code] [change|work|task|code]"
one-moment: "[you|each|every|any|a] (@committing|push|@requesting|@finishing) @moment-object"
deadline: |
  (before|prior to) @one-moment ([,] (or|and) @one-moment)*
  ^ (never|do not) @one-moment ([,] or @one-moment)* (without|until|before|unless)
  ^ ('pre-commit'|pre push) (checklist|gate|check)|^ definition of done
  (when|once) (you be|) (done|finish)|[a] task be done when|at the end of (a|each|every) task
at-commit: (@committing|'pre-commit')
at-push: push
at-pr: (@pr|submit)
at-finish: (@finishing|done|end)
changing: (change|modify|edit|touch|update|add|write|remove)
changes-named: "@language|code"
after-change: |
  (after|when|whenever|if|(every|each|any) time) [you] [make|have] @changing ([,] [or] @changing)* [any|a|the] [@language|rst] [source] [code|file|anything] [(in|under|to)] [the] [@paths] [file] [(in|under) @paths] [change]
  after [make] [every|each|any|all|your] [@language] [code|source|file] (change|edit|modify) [to (@paths|[the] code)]
  afterward|^ [all] [@language] (code|change) > (must|should) pass
describes-a-command: ^ @list (format|lint|check|run|test|verify|validate|build)
update-files: update [the] @paths [too]
tells-to-run: (^|,|:|.) [always] (run|use|install|execute)

# Titles
conditional-heading: |
  ^ (when|if|unless|during|while|before|after|prior to|in|on|inside|for)
  (before|after) (each|every|a|you|@committing|push|@pr)|^ ('pre-commit'|pre push) (checklist|gate|check)|^ definition of done
  (step|phase) #|troubleshoot|(wrong|bad|good) $
  (production|optional|old|retired|obsolete|dockerfile|migrate from|not apply|legacy|only|unless|except|when|if)
conditional-lead-in: (when|whenever|if|unless|during|while|before|after|in|on|for|inside|within|never|not|no|^ to)
title-of-place: ^ [the] @paths [@folder|rule|guideline] $
title-of-tests: (^|write|unit|end|integration|e2e) test [rule|guideline|style|convention|standard|requirement|best practice|utility|pattern|philosophy] $
title-of-one-kind-of-branch: (for (a|~)|bug|fix|bugfix|hotfix|feature|release|experiment)
title-of-protected-files: (do not|never) [manually|directly|hand] (edit|modify) [manually|directly|by hand|[these|the follow] [auto] [generated] file] [:] $
title-of-bans: ^ (forbid|ban|prohibit)
title-of-commit: (commit (message|subject|title|guideline|convention|format|style|rule|type|standard|and|or|protocol)|commits|^ [git] commit $)
title-of-pr-title: "@pr title"
title-of-branch: (branch (name|prefix|convention|format)|^ branch $|name [of] [a|your] branch|^ [feature] branch $)
title-of-file-name: (filename|file (name|naming))

# Commands
running: (run|execute|invoke|launch|command|start)
flags-with-commands: |
  @list [flag|option|@modal be (start|run)] (to|with|on|in|for|when run) [the] @list
  ^ [use] with @list
without: (§ ([,] or §)*) without [the] § [flag]
always-with: |
  (always|must) (pass|use|add|include) [the] § [flag] (to|with|when run|for) @list
  every § must be run with §|^ [always] run @list [command] (through|via) §
for-its-purpose: |
  (for|to) (install|manage|format|lint|test|search|build|run) [the|a] [python|node] [package|dependency|script|code|test|command]
  for (package|dependency) (manage|install)|(install|test|search) > [with]

# Code
importing: (import|depend|§ (library|package))
import-from: from > §
calling: (call|called|function)
passed-to: (to|in|with) § $

# Paths
protecting: (edit|modify|change|touch|alter|patch|write [to]|overwrite|update|rewrite|mess with|tamper with|make change|hand edit|alone|untouched) [to]
using: (use|import|run|call|read|module)
to-create: (create|add)
to-modify: (reformat)
to-delete: (delete|remove)
to-stage: (commit|stage|check in|push|check into git|(check into|to|in) version control)
to-read: (read|open|view)
is-generated: ^ [the] ¶ [file|directory] be [auto|automatically] generated [(by|from|with|via) (§|~ [~] [~])]
make-a-new-one: (create|add|write|generate|make) [a] new
written-by-a-program: by hand|hand edit|manually|generated|regenerate|autogenerated
edit-elsewhere: (edit|change|update|modify) … instead

# Messages
commit: |
  [in|to|from|on|for|of|out of|off] [a|an|the|your|all|each|every|any] [git] (commit (message|subject|title|body|format|type|header|summary|prefix) [line]|commits)
  (in|to|on|of) (a|the|your|each|every|any) commit|^ (each|every|a) commit
  ^ commit > use|(each|every) commit
pr-title: "[in|to|for] [a|the|all|your] @pr title"
against-a-base: (open|create|target) [a] @pr (against|to|into|target) [the] § [branch]
pr-body: (in|to|or|and) [a|the|all|your] @pr (body|description)|(or|and) @pr $|^ when (create|open|write) [a] @pr > … body
commit-and-pr-title: "[for] [all] (commit [message] (and|or) @pr title|@pr title (and|or) (commit message|commits))"
only-of-commits: (attribution|conventional (commits|commit)|subject line|co author|co authored by|`Co-…uthored-…`|`Co-…uthored-…y…`)
starts-with: (start|begin|open|prefix|tag) [it|them] [with] [(a|the) [~] prefix] [one of]|^ with
closed-list: (only|one of|allowed|valid|limit to|^ type|commit type)
ticket: |
  [a|an|the|it] (jira|linear|ticket|issue) [ticket|issue] (key|id|number|reference)
format: (format|form|pattern|template|^ use § $)
length-limit: |
  [keep|limit|wrap|fit] [it|to|in|at] (max|maximum [of]|at most|under|less than|fewer than|within|up to|exceed|more than|longer than|over|limit [be|of|to]|wrap [at]|fit in|to|at) # (character|char|column) [or (fewer|less)|max|long]
  # (character|char|column) [subject line|line] (max|maximum|or fewer|or less|at most|[be the] limit [for])

# Branches
working-on: (push|commit|work) ([,] (or|and) (push|commit|work))* [change|code] [directly|straight] (to|on|onto|into)
trunks: "[the] (§|main|master|develop|trunk) ([,] [or|and] (§|main|master|develop|trunk))*"
branch-name: |
  [in|for|to] [a|all|any|every|new|the|your] branch (name|prefix|be named|format) [be]
  (name|prefix|give) [a|any|all|your] [new] branch [you create] [with]
  [new] branch > [@modal] (match|start|begin|include|follow)|branch under

# File names
file-name: (filename|file|module|named)
in-names: in > filename
ends-with: (end (in|with)|suffix)
files-ending: file end [in|with]
making-files: (create|add|copy|named|called|extension|filename|^ @list file $)
