import pytest

from local_eyes.engines.checks.errors.grammar import find_errors

MESSAGES = """\
KeyError: 'prcie'
json.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0)
Uncaught TypeError: Cannot read properties of undefined (reading 'map')
Exception in thread "main" java.lang.NullPointerException
error[E0382]: borrow of moved value: `names`
main.c:4:12: error: expected ';' before '}' token
main.c:4:12: error: expected ';'
src/app.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.
src/app.ts:3:7 - error TS2322: Type 'string' is not assignable to type 'number'.
lib.py:10: DeprecationWarning: old() is deprecated
warning: unused variable: `x`
npm ERR! code ELIFECYCLE
2026-03-01 10:00:01 ERROR [db] pool exhausted
fatal: not a git repository
panic: runtime error: index out of range [3] with length 2
bash: pyhton: command not found
FAILED tests/test_cart.py::test_total - assert 1 == 2
make: *** [all] Error 2
Error 503: upstream closed
404 Not Found
./cart.go:3:20: undefined: prnt
cart_test.go:3: got 1, want 2
E       assert 1 == 2
KeyError at /cart
Page not found (404)
[plugin:vite:import-analysis] Failed to resolve import "./Buton"
GET http://localhost/api/users 404 (Not Found)
Cannot find name 'lable'. ts(2552) [Ln 10, Col 10]
422 date_of_birth expected YYYY-MM-DD
Failed to load resource
Passwords do not match
Please enter a valid email address""".splitlines()

OTHER_TEXT = """\
Error handling
Errors
0 errors, 0 warnings
Report an error
raise ValueError("no such file or directory")
except KeyError:
class ParseError(Exception):
# warning: this is slow
console.error('Failed to load');
error: null,
LEVEL = logging.ERROR
ERROR = 40
Delete account
main.c:2:58: note: each undeclared identifier is reported only once
at Object.error (logger.js:3:1)
12 | throw new Error("permission denied")
total = NaN
undefined
Traceback (most recent call last):""".splitlines()


@pytest.mark.parametrize("message", MESSAGES)
def test_a_message_is_found_verbatim(message):
    assert find_errors(f"before\n  {message}\nafter\n{message}") == [message]


@pytest.mark.parametrize("text", OTHER_TEXT)
def test_talk_of_errors_is_not_an_error(text):
    assert find_errors(text) == []


def test_a_tables_leaked_values_are_found_by_the_cell():
    assert find_errors("Item\tPrice\nTea\t#REF!\nCake\t$NaN\nNaN is not a number\t1") == ["#REF!", "$NaN"]
