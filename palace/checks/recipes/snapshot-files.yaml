about: forbids editing test snapshots by hand
fix: Let the test runner write the snapshot.
checks:
  - {check: path, actions: [create, modify], by_hand: true, forbid: ["*.snap", "*.ambr"]}
bad: [{path: __snapshots__/a.test.ts.snap}]
good: [{path: a.test.ts}]
