about: forbids mocks
fix: Test with the real part, or with a small fake that you pass in.
checks:
  - {check: syntax, language: [python], imports: [unittest.mock, mock, pytest_mock], calls: [mocker.patch]}
  - {check: syntax, language: [javascript, typescript], calls: [vi.mock, vi.doMock, jest.mock, jest.doMock]}
  - {check: syntax, language: [go], imports: [gomock, testify/mock]}
  - {check: syntax, language: [rust], imports: [mockall]}
bad: [{path: test_a.py, text: "from unittest.mock import patch"}, {path: a.test.ts, text: "vi.mock('./b')"}]
good: [{path: test_a.py, text: "from shop import mock_server"}, {path: a.test.ts, text: "vi.useFakeTimers()"}]
