"""The words that a rule may hold and still be fully understood, by what they are about."""

from palace.english.words import listed

GRAMMAR = listed("""
a an the any all every of or and nor neither either both to be been is are it its they them that this these those
we you i your our my yourself own agent ai assistant claude contributor developer one anyone do does must may
shall should can will would please just ever never not no avoid avoided refrain from under circumstance stop
forbid forbidden ban banned prohibited disallowed allowed permitted accepted acceptable authorised authorized
tolerated welcome off limits off-limits no-go verboten outlawed rejected strictly absolutely completely entirely
totally also therefore again anymore anywhere everywhere here there at in on for by as rather than instead
place have has answer option idea good repo repository project codebase code source new whatsoever reason period
review under case manually directly hand plain bare raw old legacy deprecated global globally installed system
e like such etc important rule note critical warning means mean nothing anything everything nobody still
away clear steer stay keep out with up want way into too either get gets now today simply basically seriously
honestly team so-called called named known so both itself themselves
""")
USING = listed("""
use usage call invoke run ran execute launch start type pass add put write written leave left reach rely depend
contain include introduce declare commit ship appear go through touch issue attempt end land show sneak slip
extend subclass inherit pull bring resort fall back define set specify supply employ open reference
command binary tool cli flag option function method statement keyword operator annotation decorator macro block
comment directive api library package module dependency built-in builtin import expression chain prop line
debug stray leftover behind human me us user subcommand syntax attribute variant loose editor inline cast class
check tag base image system-wide globally-installed old-style archived unmaintained obsolete unsafe dangerous
destructive interactive standalone crate gem lib utility helper
argument parameter switch hint style suppression pragma file anywhere family path invocation construct
""")
PURPOSES = listed("""
install installation package dependency dependencie manage management manager format formatter lint linter test
search build script container log output one-off http request date
""")
EDITING = listed("""
edit modify modified modifying modification change touch alter patch write written overwrite update hand-edit
rewrite reformat hands read-only readonly frozen immutable untouched untouchable alone mess tamper tweak
""")
REMOVING = listed("delete remove rename move")
CREATING = listed("create add put place")
STAGING = listed("commit check stage push")
FILE_WORDS = listed("""
file folder directory directorie dir tree content inside within below generated auto-generated vendored treat
leave yours make read only version control git existing matching ending named whole entire consider stuff
thing subdirectory subfolder subtree live lives
""")
