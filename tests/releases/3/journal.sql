BEGIN TRANSACTION;
CREATE TABLE decisions (
        scope TEXT, key TEXT, value TEXT NOT NULL, at REAL NOT NULL, PRIMARY KEY (scope, key)) WITHOUT ROWID;
INSERT INTO "decisions" VALUES('allowed','373370','true',1.79819464658461880685e+09);
INSERT INTO "decisions" VALUES('allowed','b82fe8','"p1"',1.79880382274996089933e+09);
INSERT INTO "decisions" VALUES('awaiting','2672d5bc','{"changes": [["personal", "Standards/Learned/Never run sudo.md", null, "---\ntype: standard\nai_binding: required\napplies_to:\n  - all\nkind: other\nsource: captured\nlesson: \"57b5d524\"\ncreated: 2026-12-25\n---\n- Never run `sudo`.\n", "captured from the user"]], "reason": "adds a required standard", "shown": "personal:Standards/Learned/Never run sudo.md: captured from the user\n+ ---\n+ type: standard\n+ ai_binding: required\n+ applies_to:\n+ - all\n+ kind: other\n+ source: captured\n+ lesson: \"57b5d524\"\n+ created: 2026-12-25\n+ - Never run `sudo`.", "at": 1798194646.8416297}',1.79819464684166479108e+09);
INSERT INTO "decisions" VALUES('batch','agent personal:Standards/Generated files.md','{"standard": "personal:Standards/Generated files.md", "origin": "agent", "items": [{"rule_id": "5a5a7fe9", "text": "Leave the old cart alone.", "blocks": [{"bad": ["cart/a.py"], "good": ["a.py"], "check": "path", "forbid": ["cart/"]}], "checks": [{"bad": ["cart/a.py"], "good": ["a.py"], "check": "path", "forbid": ["cart/"]}], "removes": false, "was": "", "reading": "forbids creating or editing or deleting `cart/`", "trial": {"files": {"tried": 0, "hit": 0}, "commits": {"tried": 0, "hit": 0}, "commands": {"tried": 0, "hit": 0}, "samples": []}, "replaces": []}], "at": 1798519332.9888399}',1.79851933298898267743e+09);
INSERT INTO "decisions" VALUES('checked','personal:Standards/Checks.md','{"54b55adc": "Do not leave a debugger."}',1.79837535894903731347e+09);
INSERT INTO "decisions" VALUES('checked','personal:Standards/Commits.md','{"d97ba5c1": "Keep the commit subject to at most 72 characters."}',1.79837535894904112813e+09);
INSERT INTO "decisions" VALUES('checked','personal:Standards/Generated files.md','{"c248389f": "Leave the schema to its generator.", "3c0c7dc0": "Never write a bare `except:`."}',1.79880382176821565628e+09);
INSERT INTO "decisions" VALUES('checked','personal:Standards/Git safety.md','{"16e455e2": "Never run `git push --force`; `--force-with-lease` is fine.", "fb3d579e": "Never skip git hooks. If a hook fails, fix the cause."}',1.79837535894901084897e+09);
INSERT INTO "decisions" VALUES('checked','personal:Standards/Guide.md','{}',1.79880382176821970938e+09);
INSERT INTO "decisions" VALUES('checked','personal:Standards/Learned/Keep answers short.md','{}',1.798375358949044466e+09);
INSERT INTO "decisions" VALUES('checked','personal:Standards/Learned/Use uv, not pip.md','{"a8faf1e0": "Use uv, not pip."}',1.79837535894902706152e+09);
INSERT INTO "decisions" VALUES('checked','personal:Standards/Projects/shop AGENTS.md','{"8552ef01": "Never run `terraform apply`.", "4b6d5497": "Run `make lint` before you commit.", "45758e12": "No wildcard imports."}',1.79837535890839529031e+09);
INSERT INTO "decisions" VALUES('checked','personal:Standards/Python.md','{"3c0c7dc0": "Never write a bare `except:`.", "45758e12": "No wildcard imports.", "6080f959": "Leave no debugger call behind."}',1.7983753589490330219e+09);
INSERT INTO "decisions" VALUES('checked','personal:Standards/Reviewing code.md','{}',1.79837535894905114174e+09);
INSERT INTO "decisions" VALUES('checked','personal:Standards/Secrets.md','{"753cbef2": "Never commit a file of local secrets.", "50aeea81": "Never write a live access token into a file."}',1.79837535894902253146e+09);
INSERT INTO "decisions" VALUES('checked','personal:Standards/Working style.md','{"c8ddf9ec": "Ask before you add a dependency."}',1.79837535894904828074e+09);
INSERT INTO "decisions" VALUES('drawn','b9477c0a','{"rule": "Add a test with each change.", "project": "shop", "check": null, "tried": null}',1.79880382299603939055e+09);
INSERT INTO "decisions" VALUES('drawn from','shop','{"messages": ["20e4b061aa8a"], "is_merged": true}',1.79880382300281405454e+09);
INSERT INTO "decisions" VALUES('lesson','0db0d81e','{"rule": "On a fresh branch.", "status": "proposed", "vault": "personal", "projects": ["shop"]}',1.79837535914637088778e+09);
INSERT INTO "decisions" VALUES('lesson','bd032ebf','{"rule": "Keep answers short.", "captured": true, "status": "learned", "superseded": false, "vault": "personal", "projects": []}',1.79819464679594850538e+09);
INSERT INTO "decisions" VALUES('lesson','dc14b67c','{"rule": "Use uv, not pip.", "status": "learned", "vault": "personal", "projects": ["shop"]}',1.79819464666421175002e+09);
INSERT INTO "decisions" VALUES('muted','fb3d579e shop','{"until": null}',1.79819464660160875319e+09);
INSERT INTO "decisions" VALUES('muted paths','45758e12 shop','{"legacy/**": {"until": null}}',1.79880382217470216749e+09);
INSERT INTO "decisions" VALUES('told of rules','3906262a534e','true',1.79880382176711297028e+09);
INSERT INTO "decisions" VALUES('trusted','bd9473ac7e07','{"clone": "3e398378b03a", "project": "shop", "command": "make lint", "folder": ".", "rule_id": "4b6d5497", "standard": "personal:Standards/Projects/shop AGENTS.md"}',1.79880382216072273252e+09);
CREATE TABLE events (
        id INTEGER PRIMARY KEY, at REAL NOT NULL, kind TEXT NOT NULL, session TEXT NOT NULL,
        agent TEXT NOT NULL, project TEXT NOT NULL, standard TEXT NOT NULL, rule TEXT NOT NULL,
        data TEXT NOT NULL);
INSERT INTO "events" VALUES(1,1.79819464653394556043e+09,'standard','','','','personal:Standards/Secrets.md','','{"binding": "required", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(2,1.79819464653396368031e+09,'standard','','','','personal:Standards/Reviewing code.md','','{"binding": "optional", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(3,1.79819464653397059436e+09,'standard','','','','personal:Standards/Python.md','','{"binding": "recommended", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(4,1.79819464653397607803e+09,'standard','','','','personal:Standards/Commits.md','','{"binding": "recommended", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(5,1.79819464653398108479e+09,'standard','','','','personal:Standards/Working style.md','','{"binding": "recommended", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(6,1.79819464653398609164e+09,'standard','','','','personal:Standards/Git safety.md','','{"binding": "required", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(7,1.79819464653399109835e+09,'standard','','','','personal:Standards/JavaScript and TypeScript.md','','{"binding": "recommended", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(8,1.79819464654375410083e+09,'delivered','s1','claude-code','shop','personal:Standards/Git safety.md','','{"tokens": 69}');
INSERT INTO "events" VALUES(9,1.79819464654376459126e+09,'delivered','s1','claude-code','shop','personal:Standards/Secrets.md','','{"tokens": 65}');
INSERT INTO "events" VALUES(10,1.7981946465438714027e+09,'delivered','s1','claude-code','shop','personal:Standards/Python.md','','{"tokens": 24}');
INSERT INTO "events" VALUES(11,1.79819464654387784008e+09,'delivered','s1','claude-code','shop','personal:Standards/Commits.md','','{"tokens": 19}');
INSERT INTO "events" VALUES(12,1.79819464654388213153e+09,'delivered','s1','claude-code','shop','personal:Standards/Working style.md','','{"tokens": 29}');
INSERT INTO "events" VALUES(13,1.79819464654779934877e+09,'start','s1','claude-code','shop','','','{"category": "other", "seconds": 0.13, "failed": false}');
INSERT INTO "events" VALUES(14,1.79819464655699276923e+09,'acknowledged','s1','claude-code','shop','','','{"category": "other"}');
INSERT INTO "events" VALUES(15,1.79819464656568765636e+09,'blocked','s1','claude-code','shop','personal:Standards/Git safety.md','16e455e2','{"category": "other", "refusal": "373370", "what": "git push -f", "file": "", "found": "git push -f"}');
INSERT INTO "events" VALUES(16,1798194646.58564,'waived','','','shop','personal:Standards/Git safety.md','16e455e2','{"how": "allow", "refusal": "373370", "what": "git push -f"}');
INSERT INTO "events" VALUES(17,1.79819464658802485469e+09,'blocked','s1','claude-code','shop','personal:Standards/Git safety.md','fb3d579e','{"category": "other", "refusal": "a0103a", "what": "git commit --no-verify", "file": "", "found": "git commit --no-verify"}');
INSERT INTO "events" VALUES(18,1.79819464660231637955e+09,'waived','','','shop','personal:Standards/Git safety.md','fb3d579e','{"how": "mute"}');
INSERT INTO "events" VALUES(19,1.79819464661363172535e+09,'corrected','a','claude-code','shop','','','{"category": "other", "lesson": "dc14b67c"}');
INSERT INTO "events" VALUES(20,1.79819464662351632122e+09,'corrected','b','claude-code','shop','','','{"category": "other", "lesson": "dc14b67c"}');
INSERT INTO "events" VALUES(21,1.79819464662944889063e+09,'corrected','c','claude-code','shop','','','{"category": "other", "lesson": "dc14b67c"}');
INSERT INTO "events" VALUES(22,1.79819464666241526605e+09,'standard','','','','personal:Standards/Learned/Use uv, not pip.md','','{"binding": "recommended", "change": "added", "why": "seen in 3 conversations"}');
INSERT INTO "events" VALUES(23,1.79819464667075419421e+09,'corrected','s1','claude-code','shop','','','{"category": "other", "lesson": "20f0d085"}');
INSERT INTO "events" VALUES(24,1.79819464668005251882e+09,'run','s1','claude-code','shop','','','{"category": "other", "seconds": 0.0, "gates": 0, "passed": 0}');
INSERT INTO "events" VALUES(25,1.79819464679339218143e+09,'standard','','','','personal:Standards/Learned/Keep answers short.md','','{"binding": "recommended", "change": "added", "why": "captured from the user"}');
INSERT INTO "events" VALUES(26,1.79819464688341665269e+09,'standard','','','','personal:Standards/Imported/shop/CLAUDE.md','','{"binding": "proposed", "change": "added", "why": "imported from CLAUDE.md"}');
INSERT INTO "events" VALUES(27,1.79837535874735760695e+09,'standard','','','','personal:Standards/Imported/shop/CLAUDE.md','','{"binding": "proposed", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(28,1.79837535874740505215e+09,'standard','','','','personal:Standards/Learned/Use uv, not pip.md','','{"binding": "recommended", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(29,1.79837535874741625782e+09,'standard','','','','personal:Standards/Learned/Keep answers short.md','','{"binding": "recommended", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(30,1.79837535874742460249e+09,'standard','','','','personal:Standards/JavaScript and TypeScript.md','','{"binding": "recommended", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(31,1.79837535874743247032e+09,'standard','','','','personal:Standards/Git safety.md','','{"binding": "required", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(32,1.798375358747440815e+09,'standard','','','','personal:Standards/Working style.md','','{"binding": "recommended", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(33,1.79837535874744820591e+09,'standard','','','','personal:Standards/Commits.md','','{"binding": "recommended", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(34,1.79837535874745821948e+09,'standard','','','','personal:Standards/Python.md','','{"binding": "recommended", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(35,1.79837535874746775625e+09,'standard','','','','personal:Standards/Reviewing code.md','','{"binding": "optional", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(36,1.79837535874747538565e+09,'standard','','','','personal:Standards/Secrets.md','','{"binding": "required", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(37,1.79837535890217113491e+09,'standard','','','','personal:Standards/Projects/shop AGENTS.md','','{"binding": "required", "change": "added", "why": "enforced"}');
INSERT INTO "events" VALUES(38,1.79837535893592453005e+09,'standard','','','','personal:Standards/Checks.md','','{"binding": "recommended", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(39,1.79837535897409963605e+09,'delivered','s1','claude-code','shop','personal:Standards/Git safety.md','','{"tokens": 69}');
INSERT INTO "events" VALUES(40,1.79837535897415184971e+09,'delivered','s1','claude-code','shop','personal:Standards/Secrets.md','','{"tokens": 65}');
INSERT INTO "events" VALUES(41,1.79837535897581148143e+09,'delivered','s1','claude-code','shop','personal:Standards/Learned/Use uv, not pip.md','','{"tokens": 4}');
INSERT INTO "events" VALUES(42,1.79837535897587895393e+09,'delivered','s1','claude-code','shop','personal:Standards/Learned/Keep answers short.md','','{"tokens": 5}');
INSERT INTO "events" VALUES(43,1.79837535897588753704e+09,'delivered','s1','claude-code','shop','personal:Standards/Python.md','','{"tokens": 24}');
INSERT INTO "events" VALUES(44,1.79837535897589445108e+09,'delivered','s1','claude-code','shop','personal:Standards/Checks.md','','{"tokens": 6}');
INSERT INTO "events" VALUES(45,1.79837535897590160369e+09,'delivered','s1','claude-code','shop','personal:Standards/Commits.md','','{"tokens": 19}');
INSERT INTO "events" VALUES(46,1.79837535897590923309e+09,'delivered','s1','claude-code','shop','personal:Standards/Working style.md','','{"tokens": 29}');
INSERT INTO "events" VALUES(47,1.79837535899451947214e+09,'start','s1','claude-code','shop','','','{"category": "other", "seconds": 0.08, "failed": false}');
INSERT INTO "events" VALUES(48,1.79837535914148402213e+09,'standard','','','','personal:Palace/Proposals/On a fresh branch.md','','{"binding": "proposed", "change": "added", "why": "seen again and again"}');
INSERT INTO "events" VALUES(49,1.79837535915373468399e+09,'delivered','s1','claude-code','shop','personal:Standards/Git safety.md','','{"tokens": 69}');
INSERT INTO "events" VALUES(50,1.79837535915376210216e+09,'delivered','s1','claude-code','shop','personal:Standards/Secrets.md','','{"tokens": 65}');
INSERT INTO "events" VALUES(51,1.79837535916127419467e+09,'blocked','s1','claude-code','shop','personal:Standards/Projects/shop AGENTS.md','8552ef01','{"category": "other", "refusal": "d265df", "what": "terraform apply", "file": "", "found": "terraform apply"}');
INSERT INTO "events" VALUES(52,1.79851933207552909846e+09,'standard','','','','personal:Standards/Imported/shop/CLAUDE.md','','{"binding": "proposed", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(53,1.7985193320755636692e+09,'standard','','','','personal:Standards/Learned/Use uv, not pip.md','','{"binding": "recommended", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(54,1.79851933207557415964e+09,'standard','','','','personal:Standards/Learned/Keep answers short.md','','{"binding": "recommended", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(55,1.79851933207558250431e+09,'standard','','','','personal:Standards/Projects/shop AGENTS.md','','{"binding": "required", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(56,1.79851933207573795323e+09,'standard','','','','personal:Palace/Proposals/On a fresh branch.md','','{"binding": "proposed", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(57,1.79851933207574725152e+09,'standard','','','','personal:Standards/JavaScript and TypeScript.md','','{"binding": "recommended", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(58,1.79851933207575511927e+09,'standard','','','','personal:Standards/Git safety.md','','{"binding": "required", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(59,1.79851933207576370234e+09,'standard','','','','personal:Standards/Working style.md','','{"binding": "recommended", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(60,1.79851933207577133178e+09,'standard','','','','personal:Standards/Checks.md','','{"binding": "recommended", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(61,1.79851933207577800756e+09,'standard','','','','personal:Standards/Commits.md','','{"binding": "recommended", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(62,1.79851933207578468321e+09,'standard','','','','personal:Standards/Python.md','','{"binding": "recommended", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(63,1.79851933207579159738e+09,'standard','','','','personal:Standards/Generated files.md','','{"binding": "required", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(64,1.79851933207579779629e+09,'standard','','','','personal:Standards/Reviewing code.md','','{"binding": "optional", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(65,1.79851933207580423354e+09,'standard','','','','personal:Standards/Secrets.md','','{"binding": "required", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(66,1.79880382167803835871e+09,'standard','','','','personal:Standards/Old guide.md','','{"binding": "superseded", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(67,1.79880382167806458478e+09,'standard','','','','personal:Standards/Guide.md','','{"binding": "required", "change": "added", "why": ""}');
INSERT INTO "events" VALUES(68,1.79880382175921273235e+09,'standard','','','','personal:Standards/Projects/shop AGENTS.md','','{"binding": "required", "change": "edited", "added": ["The checks of `AGENTS.md`. Each holds in a checkout whose file has its rule, and sleeps in any other.", "```palace-check", "check: command", "forbid: [terraform apply]", "```", "check: ran", "command: [make lint]", "before: [commit]", "check: recipe", "use: no-wildcard-imports"], "removed": ["source_digest: \"663dc131343b\"", "prose_digest: \"663dc131343b\"", "- Name things for what they mean."], "why": "it now holds only its rule file''s checks"}');
INSERT INTO "events" VALUES(69,1.7988038217875525951e+09,'start','p1','claude-code','shop','','','{"category": "other", "seconds": 1.01, "failed": false}');
INSERT INTO "events" VALUES(70,1.79880382208024382586e+09,'standard','','','','personal:Standards/Projects/shop AGENTS.md','','{"binding": "required", "change": "edited", "added": ["- Never run `helm uninstall`.", "forbid: [helm uninstall]"], "removed": [], "why": "enforced"}');
INSERT INTO "events" VALUES(71,1.79880382217606759071e+09,'waived','','','shop','personal:Standards/Projects/shop AGENTS.md','45758e12','{"how": "mute"}');
INSERT INTO "events" VALUES(72,1.79880382223523139955e+09,'used','p1','claude-code','shop','','','{"category": "feature", "name": "python"}');
INSERT INTO "events" VALUES(73,1.79880382269036722181e+09,'consulted','','','shop','','','{"job": "judge", "tokens": 876, "seconds": 0.1, "is_estimate": true}');
INSERT INTO "events" VALUES(74,1.79880382269258618354e+09,'heard','p1','claude-code','shop','personal:Standards/Learned/Keep answers short.md','','{"category": "feature", "questions": 1, "tokens": 876, "seconds": 0.1}');
INSERT INTO "events" VALUES(75,1.79880382269374418258e+09,'heard','p1','claude-code','shop','personal:Standards/Secrets.md','','{"category": "feature", "questions": 1, "tokens": 876, "seconds": 0.1}');
INSERT INTO "events" VALUES(76,1.79880382269466114041e+09,'heard','p1','claude-code','shop','personal:Standards/Commits.md','','{"category": "feature", "questions": 1, "tokens": 876, "seconds": 0.1}');
INSERT INTO "events" VALUES(77,1.79880382269554376598e+09,'heard','p1','claude-code','shop','personal:Standards/Projects/shop AGENTS.md','','{"category": "feature", "questions": 1, "tokens": 876, "seconds": 0.1}');
INSERT INTO "events" VALUES(78,1.79880382269647502895e+09,'heard','p1','claude-code','shop','personal:Standards/Python.md','','{"category": "feature", "questions": 1, "tokens": 876, "seconds": 0.1}');
INSERT INTO "events" VALUES(79,1.79880382269743824006e+09,'heard','p1','claude-code','shop','personal:Standards/Guide.md','','{"category": "feature", "questions": 1, "tokens": 876, "seconds": 0.1}');
INSERT INTO "events" VALUES(80,1.79880382269830679893e+09,'heard','p1','claude-code','shop','personal:Standards/Working style.md','','{"category": "feature", "questions": 1, "tokens": 876, "seconds": 0.1}');
INSERT INTO "events" VALUES(81,1.79880382269917869567e+09,'heard','p1','claude-code','shop','personal:Standards/Generated files.md','','{"category": "feature", "questions": 1, "tokens": 876, "seconds": 0.1}');
INSERT INTO "events" VALUES(82,1.79880382270007276534e+09,'heard','p1','claude-code','shop','personal:Standards/Git safety.md','','{"category": "feature", "questions": 1, "tokens": 876, "seconds": 0.1}');
INSERT INTO "events" VALUES(83,1.79880382270226311684e+09,'judged','p1','claude-code','shop','personal:Standards/Guide.md','1e6258dc','{"category": "feature", "file": "app.py", "state": "sent back"}');
INSERT INTO "events" VALUES(84,1.79880382271549367901e+09,'judged','p1','claude-code','shop','personal:Standards/Guide.md','1e6258dc','{"category": "feature", "file": "app.py", "state": "dismissed"}');
INSERT INTO "events" VALUES(85,1.79880382271846747397e+09,'run','p1','claude-code','shop','','','{"category": "feature", "seconds": 0.5, "gates": 0, "passed": 0}');
INSERT INTO "events" VALUES(86,1.79880382272775983815e+09,'blocked','p1','claude-code','shop','personal:Standards/Projects/shop AGENTS.md','84e02421','{"category": "feature", "refusal": "b82fe8", "what": "helm uninstall a", "file": "", "found": "helm uninstall a"}');
INSERT INTO "events" VALUES(87,1.79880382274893140795e+09,'waived','','','shop','personal:Standards/Projects/shop AGENTS.md','84e02421','{"how": "allow", "refusal": "b82fe8", "what": "helm uninstall a"}');
INSERT INTO "events" VALUES(88,1.79880382299181437494e+09,'consulted','','','shop','','','{"job": "lessons", "tokens": 4023, "seconds": 0.2, "is_estimate": true}');
CREATE TABLE last_good (
        vault TEXT, path TEXT, digest TEXT NOT NULL, binding TEXT NOT NULL, text TEXT NOT NULL,
        PRIMARY KEY (vault, path));
INSERT INTO "last_good" VALUES('/home/user/vault','Standards/Imported/shop/CLAUDE.md','3c52a57653d9','proposed','---
type: standard
ai_binding: recommended
status: proposed
applies_to:
  - "project:shop"
priority: 0.026
source: imported from CLAUDE.md
import_id: aee755ffef49
---
- Never run `conda`.');
INSERT INTO "last_good" VALUES('/home/user/vault','Standards/Learned/Use uv, not pip.md','23ac5def4746','recommended','---
type: standard
ai_binding: recommended
status: active
applies_to:
  - "project:shop"
kind: correction
source: learned
confidence: 0.8
lesson: dc14b67c
created: 2026-12-25
---
- Use uv, not pip.

## Evidence

> No, use uv, not pip.');
INSERT INTO "last_good" VALUES('/home/user/vault','Standards/Learned/Keep answers short.md','745a785b4b77','recommended','---
type: standard
ai_binding: recommended
applies_to:
  - all
domain:
  - style
kind: other
source: captured
lesson: bd032ebf
created: 2026-12-25
---
- Keep answers short.');
INSERT INTO "last_good" VALUES('/home/user/vault','Palace/Proposals/On a fresh branch.md','3427dd48245c','proposed','---
type: standard
ai_binding: recommended
status: proposed
applies_to:
  - "project:shop"
kind: convention
source: learned
confidence: 0.5
lesson: "0db0d81e"
created: 2026-12-27
---
- On a fresh branch.

## Evidence

> on a fresh branch');
INSERT INTO "last_good" VALUES('/home/user/vault','Standards/JavaScript and TypeScript.md','779f63da61e5','recommended','---
type: standard
ai_binding: recommended
applies_to:
  - javascript
  - typescript
domain:
  - javascript
status: active
---
# JavaScript and TypeScript

Use block scope, leave no focused test or debugger behind, and explain each type error that you silence.

## Requirements
- Use `const` or `let`, never `var`.
- Never commit `it.only`, `describe.only` or `debugger`.
- Do not use `@ts-ignore`; use `@ts-expect-error` with a reason.');
INSERT INTO "last_good" VALUES('/home/user/vault','Standards/Git safety.md','95e0bc240f2a','required','---
type: standard
ai_binding: required
applies_to:
  - all
domain:
  - git
status: active
---
# Git safety

Some git commands destroy work that cannot be brought back.

## Requirements
- Never run `git push --force`; `--force-with-lease` is fine.
- Never skip git hooks. If a hook fails, fix the cause.
- Ask before you discard uncommitted changes that you did not make.');
INSERT INTO "last_good" VALUES('/home/user/vault','Standards/Working style.md','5469826a6a9a','recommended','---
type: standard
ai_binding: recommended
applies_to:
  - all
domain:
  - workflow
status: active
---
# Working style

Change only what the task needs, follow the code around you, and say plainly what you did not do or could not test.

## Requirements
- Follow the conventions of the surrounding code.
- Leave unrelated code as it is.
- Ask before you add a dependency.
- Report failing tests and skipped steps plainly.');
INSERT INTO "last_good" VALUES('/home/user/vault','Standards/Checks.md','eebb91c096f2','recommended','---
ai_binding: recommended
---
- Do not leave a debugger.
  ```palace-check
  {check: recipe, use: no-debugger}
  ```');
INSERT INTO "last_good" VALUES('/home/user/vault','Standards/Commits.md','6c2b17fb43ce','recommended','---
type: standard
ai_binding: recommended
applies_to:
  - all
domain:
  - git
status: active
---
# Commits

One logical change a commit, with a short subject and a body that says why.

## Requirements
- Keep the commit subject to at most 72 characters.
- Make one logical change in each commit.');
INSERT INTO "last_good" VALUES('/home/user/vault','Standards/Python.md','aa61eb40855b','recommended','---
type: standard
ai_binding: recommended
applies_to:
  - python
domain:
  - python
status: active
---
# Python

Name the exceptions that you catch and the names that you import, and leave no debugger behind.

## Requirements
- Never write a bare `except:`.
- No wildcard imports.
- Leave no debugger call behind.
  ```palace-check
  check: syntax
  forbid: [''breakpoint()'', ''pdb.set_trace()'']
  fix: Remove the call.
  bad: [''breakpoint()'']
  good: [''help = "call breakpoint() to stop"'']
  ```');
INSERT INTO "last_good" VALUES('/home/user/vault','Standards/Generated files.md','75b55014cbff','required','---
ai_binding: required
---
- Leave the schema to its generator.
  ```palace-check
  check: "path"
  forbid: "schema.json"
  by_hand: true
  ```
- Leave the old cart alone.
- Never write a bare `except:`.');
INSERT INTO "last_good" VALUES('/home/user/vault','Standards/Reviewing code.md','83b211c692d4','optional','---
type: standard
ai_binding: optional
applies_to:
  - all
domain:
  - review
status: active
---
# Reviewing code

What to look for when you are asked for a review, most important first.

1. Does it do what the task asks, also for empty, large and wrong input?
2. Can it lose data, or leak it?
3. Would a test fail if it broke?
4. Is there a simpler way, or code that already does this?');
INSERT INTO "last_good" VALUES('/home/user/vault','Standards/Secrets.md','333cc7a5eb7d','required','---
type: standard
ai_binding: required
applies_to:
  - all
domain:
  - security
status: active
---
# Secrets

A secret that reaches git history has to be replaced, so keep secrets out of it.

## Requirements
- Read credentials from the environment or from a secret store.
- Never commit a file of local secrets.
  ```palace-check
  check: path
  forbid: [.env.local, ''.env.*.local'', id_rsa, id_ed25519]
  actions: stage
  fix: Unstage it, and add it to .gitignore.
  bad: [.env.local]
  good: [.env.example]
  ```
- Never write a live access token into a file.
  ```palace-check
  check: text
  forbid: [''\bghp_[A-Za-z0-9]{36}\b'', ''\bsk_live_[A-Za-z0-9]{24,}\b'']
  except: [tests/, test/, ''*.test.*'', ''*_test.*'']
  fix: Read the token from the environment.
  good: [''token = os.environ["GITHUB_TOKEN"]'']
  ```');
INSERT INTO "last_good" VALUES('/home/user/vault','Standards/Old guide.md','df877e75a7e6','superseded','---
ai_binding: required
status: "superseded"
superseded_by: "[[Guide]]"
---
## Requirements
- Keep handlers thick.');
INSERT INTO "last_good" VALUES('/home/user/vault','Standards/Guide.md','6544ec0ecd17','required','---
ai_binding: required
delivery: "outline"
---
## Requirements
- Keep handlers thin.

## Errors
- Never hide an error behind a fallback.');
INSERT INTO "last_good" VALUES('/home/user/vault','Standards/Projects/shop AGENTS.md','f6451f97acda','required','---
type: standard
applies_to:
  - "project:shop"
source: imported from AGENTS.md
import_id: "25a2bd68478e"
title: "shop: AGENTS.md"
ai_binding: required
status: active
follows: AGENTS.md
---
The checks of `AGENTS.md`. Each holds in a checkout whose file has its rule, and sleeps in any other.

- Never run `terraform apply`.
  ```palace-check
  check: command
  forbid: [terraform apply]
  ```
- Run `make lint` before you commit.
  ```palace-check
  check: ran
  command: [make lint]
  before: [commit]
  ```
- No wildcard imports.
  ```palace-check
  check: recipe
  use: no-wildcard-imports
  ```
- Never run `helm uninstall`.
  ```palace-check
  check: command
  forbid: [helm uninstall]
  ```');
CREATE TABLE marks (
        scope TEXT, key TEXT, value TEXT NOT NULL, at REAL NOT NULL, PRIMARY KEY (scope, key)) WITHOUT ROWID;
INSERT INTO "marks" VALUES('acknowledged p1/','b9467f22ba03','1',1.79880382177182126047e+09);
INSERT INTO "marks" VALUES('acknowledged s1/','05f114e002f6','1',1.79837535896543931953e+09);
INSERT INTO "marks" VALUES('active','/home/user/shop','"p1"',1.79880382272315120697e+09);
INSERT INTO "marks" VALUES('backlog','personal','1',1.79819464682410168647e+09);
INSERT INTO "marks" VALUES('began','p1/','1798803821.770233',1.7988038217702522278e+09);
INSERT INTO "marks" VALUES('began','s1/','1798375358.9628341',1.79837535896290946009e+09);
INSERT INTO "marks" VALUES('changed p1','/home/user/shop/app.py','{"wrote": [1058106593], "generated": [], "existed": false, "original": "553403f9da7e", "sure": true, "by_shell": false, "at": 1798803822.2228231, "noted": 1798803822.2250056, "stamp": [1798803822203981720, 1798803822203981720, 11], "stirred": 1798803822.2228231}',1.79880382222850728033e+09);
INSERT INTO "marks" VALUES('clause','0db0d81e','{"n0": [2238893340], "n1": [690766966], "n2": [370466734]}',1.79837535909392786021e+09);
INSERT INTO "marks" VALUES('counter','','1798803822.7355645',1.79880382273510503769e+09);
INSERT INTO "marks" VALUES('device','/home/user/vault','65024',1.79880382208176326755e+09);
INSERT INTO "marks" VALUES('doing','p1/','{"failed": null, "edited": true}',1.79880382224085164067e+09);
INSERT INTO "marks" VALUES('ended','p1','1798803822.5379193',1.79880382255716872214e+09);
INSERT INTO "marks" VALUES('habit','2026cbeb','[1, [["s1", "Rule 16e455e2 was broken.", 1798194646.5686874]]]',1.79819464656872272491e+09);
INSERT INTO "marks" VALUES('habit','2b574aee','[1, [["s1", "Rule fb3d579e was broken.", 1798194646.5882716]]]',1.79819464658828854566e+09);
INSERT INTO "marks" VALUES('habit','be1b5824','[1, [["p1", "Rule 84e02421 was broken.", 1798803822.73024]]]',1.79880382273026299478e+09);
INSERT INTO "marks" VALUES('habit','eb1f1bfa','[1, [["s1", "Rule 8552ef01 was broken.", 1798375359.1660814]]]',1.79837535916613268848e+09);
INSERT INTO "marks" VALUES('hook ran','claude-code','1798803820.7802503',1.79880382177376461029e+09);
INSERT INTO "marks" VALUES('open p1','b4dbc0eb3323','{"standard": "personal:Standards/Projects/shop AGENTS.md", "rule": "84e02421", "file": "", "found": "helm uninstall a", "kind": "blocked", "about": ["helm uninstall", "helm uninstall", "helm uninstall"]}',1.79880382272907710073e+09);
INSERT INTO "marks" VALUES('open s1','2d7730da0962','{"standard": "personal:Standards/Git safety.md", "rule": "fb3d579e", "file": "", "found": "git commit --no-verify", "kind": "blocked", "about": ["git", "Never", "skip", "git", "hooks", "If", "a", "hook", "fails", "fix", "the", "cause", "Do", "the", "work", "without", "this", "command", "as", "the", "rule", "says"], "refusal": "a0103a", "what": "git commit --no-verify"}',1.79819464658820128439e+09);
INSERT INTO "marks" VALUES('open s1','579f10e61296','{"standard": "personal:Standards/Projects/shop AGENTS.md", "rule": "8552ef01", "file": "", "found": "terraform apply", "kind": "blocked", "about": ["terraform", "Never", "run", "terraform", "apply", "Do", "the", "work", "without", "this", "command", "The", "rule:", "Never", "run", "terraform", "apply"]}',1.79837535916317558292e+09);
INSERT INTO "marks" VALUES('open s1','d0998ac9bd59','{"standard": "personal:Standards/Git safety.md", "rule": "16e455e2", "file": "", "found": "git push -f", "kind": "blocked", "about": ["git", "Never", "run", "git", "push", "--force", "--force-with-lease", "is", "fine", "Do", "the", "work", "without", "this", "command", "as", "the", "rule", "says"], "refusal": "373370", "what": "git push -f"}',1.79819464656582379338e+09);
INSERT INTO "marks" VALUES('pruned','20812','true',1.7981946465479006767e+09);
INSERT INTO "marks" VALUES('pruned','20814','true',1.79837535899623060225e+09);
INSERT INTO "marks" VALUES('pruned','20819','true',1.79880382178913760188e+09);
INSERT INTO "marks" VALUES('refusal','373370','{"what": "git push -f", "rules": [["personal:Standards/Git safety.md", "16e455e2"]], "project": "shop"}',1.79819464656453752516e+09);
INSERT INTO "marks" VALUES('refusal','a0103a','{"what": "git commit --no-verify", "rules": [["personal:Standards/Git safety.md", "fb3d579e"]], "project": "shop"}',1.7981946465878977776e+09);
INSERT INTO "marks" VALUES('refusal','b82fe8','{"what": "helm uninstall a", "rules": [["personal:Standards/Projects/shop AGENTS.md", "84e02421"]], "project": "shop", "parts": ["2b08e0f3743e"], "stops": ["84e02421 2b08e0f3743e"]}',1.79880382272473192213e+09);
INSERT INTO "marks" VALUES('refusal','d265df','{"what": "terraform apply", "rules": [["personal:Standards/Projects/shop AGENTS.md", "8552ef01"]], "project": "shop"}',1.79837535915946030613e+09);
INSERT INTO "marks" VALUES('refusals','s1/','[1, 1798375359.1551328]',1.798375359155179739e+09);
INSERT INTO "marks" VALUES('results 3e398378b03a','ddcd3092b91e','[{"at": 1798803822.2735353, "failures": []}]',1.79880382249395561217e+09);
INSERT INTO "marks" VALUES('runs /home/user/shop','f8a11ac9b88d','["make lint", 1798803822.2735353, "passed", ".", {"session": "p1", "head": "092b4c4f0a9df1843a1821df642bac20d00b07e6", "uncommitted": {"app.py": "55fd207a6e2b"}}, true]',1.79880382248138642308e+09);
INSERT INTO "marks" VALUES('runs p1 /home/user/shop','f8a11ac9b88d','["make lint", 1798803822.2735353, "passed", ".", {"session": "p1", "head": "092b4c4f0a9df1843a1821df642bac20d00b07e6", "uncommitted": {"app.py": "55fd207a6e2b"}}, true]',1.79880382246567201609e+09);
INSERT INTO "marks" VALUES('said a/','reminded dc14b67c','true',1.7981946466140139103e+09);
INSERT INTO "marks" VALUES('said b/','reminded dc14b67c','true',1.79819464662380433086e+09);
INSERT INTO "marks" VALUES('said p1/','judged 29c47b917a21','true',1.79880382270102167135e+09);
INSERT INTO "marks" VALUES('seen p1','/home/user/shop/app.py','[1058106593, 0]',1.79880382222952198978e+09);
INSERT INTO "marks" VALUES('sent s1/','1eb600410b3b/0','true',1.79837535915264773367e+09);
INSERT INTO "marks" VALUES('sent s1/','95e0bc240f2a/0','true',1.79837535915264439588e+09);
INSERT INTO "marks" VALUES('started','p1','"/home/user/shop"',1.79880382177282071112e+09);
INSERT INTO "marks" VALUES('started','s1','"/home/user/shop"',1.79819464654394984247e+09);
INSERT INTO "marks" VALUES('token','P5KXEGZ9KN','{"owner": "s1/", "at": 1798375359.1509955, "covers": [["95e0bc240f2a", 0, 1], ["1eb600410b3b", 0, 1]], "rest": []}',1.79837535915102815628e+09);
INSERT INTO "marks" VALUES('token','P83R583EYS','{"owner": "s1/", "at": 1798375358.971176, "covers": [["95e0bc240f2a", 0, 1], ["1eb600410b3b", 0, 1]], "rest": []}',1.79837535897122693063e+09);
INSERT INTO "marks" VALUES('token','PJH532W54Y','{"owner": "s1/", "at": 1798194646.5436604, "covers": [["95e0bc240f2a", 0, 1], ["1eb600410b3b", 0, 1]]}',1.79819464654368138317e+09);
INSERT INTO "marks" VALUES('turn','a','{"at": 1798194646.603637, "category": "other"}',1.79819464660369277e+09);
INSERT INTO "marks" VALUES('turn','b','{"at": 1798194646.6222935, "category": "other"}',1.7981946466223630905e+09);
INSERT INTO "marks" VALUES('turn','c','{"at": 1798194646.6282823, "category": "other"}',1.7981946466283335686e+09);
INSERT INTO "marks" VALUES('turn','n0','{"at": 1798375359.0491097, "category": "fix"}',1.79837535904920792573e+09);
INSERT INTO "marks" VALUES('turn','n1','{"at": 1798375359.0644522, "category": "feature"}',1.79837535906455492969e+09);
INSERT INTO "marks" VALUES('turn','n2','{"at": 1798375359.083599, "category": "refactor"}',1.79837535908369374271e+09);
INSERT INTO "marks" VALUES('turn','p1','{"at": 1798803822.7327912, "category": "other"}',1.79880382273282933233e+09);
INSERT INTO "marks" VALUES('turn','s1','{"at": 1798194646.6694152, "category": "other"}',1.79819464666946721076e+09);
INSERT INTO "marks" VALUES('used p1','python','true',1.79880382223432612421e+09);
INSERT INTO "marks" VALUES('worked in','p1','"/home/user/shop"',1.79880382223040962219e+09);
INSERT INTO "marks" VALUES('writer','/home/user/shop/app.py','"p1"',1.79880382222758436203e+09);
CREATE TABLE sightings (
        id INTEGER PRIMARY KEY, at REAL NOT NULL, lesson TEXT NOT NULL, signal TEXT NOT NULL,
        session TEXT NOT NULL, project TEXT NOT NULL, rule TEXT NOT NULL, quote TEXT NOT NULL);
INSERT INTO "sightings" VALUES(1,1.79819464661379742626e+09,'dc14b67c','explicit','a','shop','No, use uv, not pip.','No, use uv, not pip.');
INSERT INTO "sightings" VALUES(2,1.79819464662360787394e+09,'dc14b67c','explicit','b','shop','No, use uv, not pip.','No, use uv, not pip.');
INSERT INTO "sightings" VALUES(3,1.79819464662954044339e+09,'dc14b67c','explicit','c','shop','No, use uv, not pip.','No, use uv, not pip.');
INSERT INTO "sightings" VALUES(4,1.79819464667085313798e+09,'20f0d085','explicit','s1','shop','tabs, not spaces','tabs, not spaces');
INSERT INTO "sightings" VALUES(8,1.79837535909617829326e+09,'0db0d81e','repeated','n2','shop','On a fresh branch.','on a fresh branch');
INSERT INTO "sightings" VALUES(9,1798803823.00172,'b9477c0a','drawn','c1','shop','Add a test with each change.','does it need tests?');
CREATE INDEX events_by_kind ON events (kind, at);
CREATE INDEX sightings_by_lesson ON sightings (lesson)
    ;
COMMIT;
PRAGMA user_version = 1;
