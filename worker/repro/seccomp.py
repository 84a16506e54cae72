"""A seccomp filter for the system calls that lead round the namespaces or the memory limit."""

import errno
import platform
import socket
import struct

# Machine: its audit number, and its column in the tables below.
MACHINES = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}
# These answer "not implemented", which libraries take for an old kernel.
_ABSENT = {
    # Memory that belongs to no process, and so escapes the count.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
    # A new user namespace could mount scratch space of its own. A filter cannot read clone3's flags.
    "unshare": (272, 97),
    "clone3": (435, 435),
    # The host's keyrings, and parts of the kernel that no reproducer needs.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "bpf": (321, 280),
    "io_uring_setup": (425, 425),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
}
_CLONE, _SOCKET = (56, 220), (41, 198)
_CLONE_NEWUSER, _FIRST_X32_CALL = 0x10000000, 0x40000000

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16


def _step(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, value)


_ALLOW, _REFUSE = _step(_RETURN, 0x7FFF0000), _step(_RETURN, 0x00050000 | errno.ENOSYS)


def _refuse_if(test: int, value: int) -> bytes:
    return _step(test, value, skip_if_false=1) + _REFUSE


def _refuse_with_argument(call: int, test: int, value: int) -> bytes:
    judged = _step(_LOAD, _FIRST_ARGUMENT) + _refuse_if(test, value) + _ALLOW
    return _step(_IF_EQUAL, call, skip_if_false=4) + judged


def seccomp_filter() -> bytes:
    architecture, column = MACHINES[platform.machine()]
    return b"".join(
        (
            _step(_LOAD, _ARCHITECTURE),
            _step(_IF_EQUAL, architecture, skip_if_true=1),
            _REFUSE,
            _step(_LOAD, _NUMBER),
            _refuse_if(_IF_AT_LEAST, _FIRST_X32_CALL),
            *(_refuse_if(_IF_EQUAL, numbers[column]) for numbers in _ABSENT.values()),
            _refuse_with_argument(_CLONE[column], _IF_ANY_BIT, _CLONE_NEWUSER),
            # A virtual machine's line to its host belongs to no network namespace.
            _refuse_with_argument(_SOCKET[column], _IF_EQUAL, socket.AF_VSOCK),
            _ALLOW,
        )
    )
