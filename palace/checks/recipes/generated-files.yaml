about: forbids editing files whose name says that they are generated
fix: Change its source, and run the generator.
checks:
  - check: path
    actions: [create, modify]
    by_hand: true
    forbid: ["*.pb.go", "*_pb2.py", "*_pb2_grpc.py", "*.generated.*", "*.gen.*", "*_generated.*", "zz_generated*", "*.min.js", generated/, __generated__/]
bad: [{path: api/user.pb.go}, {path: src/generated/client.ts}]
good: [{path: api/user.proto}, {path: tools/generate.py}]
