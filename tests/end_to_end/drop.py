"""Drops a file on a window by speaking XDND, as a file manager does."""

import ctypes
import select
import time
from ctypes import POINTER, byref, c_char_p, c_int, c_long, c_ulong, c_void_p

CLIENT_MESSAGE, SELECTION_REQUEST, SELECTION_NOTIFY = 33, 30, 31
# An XEvent, as the longs that it is made of on a 64-bit system.
Event = c_long * 24


def load_xlib():
    xlib = ctypes.CDLL("libX11.so.6")
    for name, result, arguments in [
        ("XOpenDisplay", c_void_p, [c_char_p]),
        ("XCloseDisplay", c_int, [c_void_p]),
        ("XConnectionNumber", c_int, [c_void_p]),
        ("XDefaultRootWindow", c_ulong, [c_void_p]),
        ("XCreateSimpleWindow", c_ulong, [c_void_p, c_ulong, *[c_int] * 5, c_ulong, c_ulong]),
        ("XInternAtom", c_ulong, [c_void_p, c_char_p, c_int]),
        ("XSetSelectionOwner", c_int, [c_void_p, c_ulong, c_ulong, c_ulong]),
        ("XSendEvent", c_int, [c_void_p, c_ulong, c_int, c_long, POINTER(Event)]),
        ("XPending", c_int, [c_void_p]),
        ("XNextEvent", c_int, [c_void_p, POINTER(Event)]),
        ("XChangeProperty", c_int, [c_void_p, c_ulong, c_ulong, c_ulong, c_int, c_int, c_char_p, c_int]),
        ("XSync", c_int, [c_void_p, c_int]),
    ]:
        getattr(xlib, name).restype, getattr(xlib, name).argtypes = result, arguments
    return xlib


def drop_file(display_name, window, path):
    x = load_xlib()
    display = x.XOpenDisplay(display_name.encode())
    source = x.XCreateSimpleWindow(display, x.XDefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0)

    def atom(name):
        return x.XInternAtom(display, name.encode(), 0)

    def send(*fields):
        x.XSendEvent(display, window, 0, 0, byref(Event(*fields)))
        x.XSync(display, 0)

    x.XSetSelectionOwner(display, atom("XdndSelection"), source, 0)
    send(CLIENT_MESSAGE, 0, 0, 0, window, atom("XdndEnter"), 32, source, 5 << 24, atom("text/uri-list"))
    send(CLIENT_MESSAGE, 0, 0, 0, window, atom("XdndDrop"), 32, source)
    event = Event()
    deadline = time.monotonic() + 60
    while event[0] & 0xFF != SELECTION_REQUEST:
        assert time.monotonic() < deadline, "the window never asked for the file"
        if x.XPending(display):
            x.XNextEvent(display, byref(event))
        else:
            select.select([x.XConnectionNumber(display)], [], [], 0.2)
    selection, target, place = event[6:9]
    uris = (path.as_uri() + "\r\n").encode()
    x.XChangeProperty(display, window, place, target, 8, 0, uris, len(uris))
    send(SELECTION_NOTIFY, 0, 0, 0, window, selection, target, place)
    time.sleep(0.5)
    x.XCloseDisplay(display)
