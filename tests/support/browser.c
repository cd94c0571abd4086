/* Starts headless Chromium, and sends it commands of the DevTools protocol as JSON over a pipe. */
#include "tests/support/browser.h"

#include "tests/support/support.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MS = 60000 };

struct Browser {
    Scratch *profile;
    GPid pid;
    int to, from, last_id;
    GString *unread;
    char *session;
    bool loaded;
};

/* Messages are JSON, each ended by a zero byte. */
static json_t *next_message(Browser *browser) {
    while (strlen(browser->unread->str) == browser->unread->len) {
        char bytes[4096];
        struct pollfd wanted = {.fd = browser->from, .events = POLLIN};
        ssize_t size = poll(&wanted, 1, PATIENCE_MS) > 0 ? read(wanted.fd, bytes, sizeof bytes) : 0;
        if (size <= 0) fail_msg("Chromium did not answer");
        g_string_append_len(browser->unread, bytes, size);
    }
    json_t *message = json_loads(browser->unread->str, JSON_ALLOW_NUL, NULL);
    g_string_erase(browser->unread, 0, (gssize)strlen(browser->unread->str) + 1);
    const char *event = json_string_value(json_object_get(message, "method"));
    if (g_strcmp0(event, "Page.loadEventFired") == 0) browser->loaded = true;
    return message;
}

/* Takes the parameters' reference, and gives the string at a path in the result, if one is named.
 */
static const char *call(Browser *browser, const char *method, json_t *parameters,
                        const char *path) {
    json_t *request = json_pack("{si ss so ss*}", "id", ++browser->last_id, "method", method,
                                "params", parameters, "sessionId", browser->session);
    assert_int_equal(json_dumpfd(request, browser->to, JSON_COMPACT), 0);
    assert_int_equal(write(browser->to, "", 1), 1);
    json_decref(request);
    json_t *reply = NULL;
    while (json_integer_value(json_object_get(reply, "id")) != browser->last_id) {
        json_decref(reply);
        reply = next_message(browser);
    }
    json_t *result = json_object_get(reply, "result");
    char *text = result && path ? g_strdup(json_string_value(claim_find(result, path))) : NULL;
    if (!result || (path && !text)) fail_msg("%s: %s", method, json_dumps(reply, 0));
    json_decref(reply);
    if (text) g_ptr_array_add(browser->profile->strings, text);
    return text;
}

static void start(Browser *browser, const char *program) {
    g_autofree char *profile = g_strconcat("--user-data-dir=", browser->profile->path, NULL);
    const char *arguments[] = {program, profile, "--headless", "--remote-debugging-pipe",
                               "--disable-gpu", "--disable-quic", "--no-first-run",
                               "--disable-background-networking", "--disable-component-update",
                               "--disable-sync", "--disable-dev-shm-usage",
                               /* As root, Chromium will not start with its sandbox. */
                               geteuid() == 0 ? "--no-sandbox" : NULL, NULL};
    int in[2] = {-1, -1}, out[2] = {-1, -1};
    assert_true(g_unix_open_pipe(in, FD_CLOEXEC, NULL) && g_unix_open_pipe(out, FD_CLOEXEC, NULL));
    assert_true(g_spawn_async_with_pipes_and_fds(
        NULL, arguments, NULL,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
        NULL, -1, -1, -1, (int[]){in[0], out[1]}, (int[]){3, 4}, 2, &browser->pid, NULL, NULL, NULL,
        NULL));
    close(in[0]);
    close(out[1]);
    browser->to = in[1];
    browser->from = out[0];
}

Browser *browser_or_skip(void) {
    char *program = g_find_program_in_path("chromium");
    if (!program) {
        print_message("Skipped: chromium is not on the PATH; `make deps test` installs it.\n");
        skip();
    }
    signal(SIGPIPE, SIG_IGN);
    Browser *browser = g_new(Browser, 1);
    *browser = (Browser){.profile = scratch_new(), .unread = g_string_new(NULL)};
    start(browser, program);
    g_free(program);
    const char *target =
        call(browser, "Target.createTarget", json_pack("{ss}", "url", "about:blank"), "targetId");
    browser->session =
        g_strdup(call(browser, "Target.attachToTarget",
                      json_pack("{ss sb}", "targetId", target, "flatten", true), "sessionId"));
    call(browser, "Page.enable", json_object(), NULL);
    return browser;
}

void browser_free(Browser *browser) {
    /* Chromium leaves when its pipe is closed. */
    close(browser->to);
    waitpid(browser->pid, NULL, 0);
    close(browser->from);
    scratch_free(browser->profile);
    g_string_free(browser->unread, TRUE);
    g_free(browser->session);
    g_free(browser);
}

static void set_window(Browser *browser, int width, const char *media) {
    call(browser, "Emulation.setDeviceMetricsOverride",
         json_pack("{si si si sb}", "width", width, "height", 800, "deviceScaleFactor", 1, "mobile",
                   false),
         NULL);
    call(browser, "Emulation.setEmulatedMedia", json_pack("{ss}", "media", media), NULL);
}

/* Two frames are enough for events to be sent and for what has come into view to be drawn. */
static void settle(Browser *browser) {
    call(browser, "Runtime.evaluate",
         json_pack("{ss sb}", "expression",
                   "new Promise(done => requestAnimationFrame(() => setTimeout(() => "
                   "requestAnimationFrame(() => setTimeout(done)))))",
                   "awaitPromise", true),
         NULL);
}

void browser_open(Browser *browser, const char *path, int width) {
    g_autofree char *address = g_filename_to_uri(path, NULL, NULL);
    set_window(browser, width, "");
    call(browser, "Page.navigate", json_pack("{ss}", "url", address), NULL);
    /* The blank page that came before has a load of its own. */
    for (;;) {
        browser->loaded = false;
        if (g_str_equal(browser_ask(browser, "location.protocol + document.readyState"),
                        "file:complete"))
            break;
        while (!browser->loaded) json_decref(next_message(browser));
    }
    settle(browser);
}

const char *browser_ask(Browser *browser, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *expression = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *as_text = g_strdup_printf("String(%s)", expression);
    return call(browser, "Runtime.evaluate", json_pack("{ss}", "expression", as_text),
                "result.value");
}

void browser_wait(Browser *browser, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *expression = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    gint64 end = g_get_monotonic_time() + PATIENCE_MS * G_TIME_SPAN_MILLISECOND;
    while (!g_str_equal(browser_ask(browser, "Boolean(%s)", expression), "true")) {
        if (g_get_monotonic_time() > end) fail_msg("Never true: %s", expression);
        settle(browser);
    }
}

/* As a JavaScript string. */
static const char *quoted(Browser *browser, const char *text) {
    json_t *string = json_string(text);
    char *written = json_dumps(string, JSON_ENCODE_ANY);
    json_decref(string);
    g_ptr_array_add(browser->profile->strings, written);
    return written;
}

/* An expression for the element. If it is not drawn yet, this scrolls to the tables in what the
 * selector's first word finds, as a reader would. */
static const char *find(Browser *browser, const char *selector) {
    char *element = g_strdup_printf("document.querySelector(%s)", quoted(browser, selector));
    g_ptr_array_add(browser->profile->strings, element);
    if (!g_str_equal(browser_ask(browser, "%s", element), "null")) return element;
    browser_ask(browser,
                "(holder => (holder?.querySelector('.table') ?? holder)?.scrollIntoView())"
                "(document.querySelector(%s.split(' ')[0]))",
                quoted(browser, selector));
    settle(browser);
    if (g_str_equal(browser_ask(browser, "%s", element), "null"))
        fail_msg("The page has no %s", selector);
    return element;
}

const char *browser_text(Browser *browser, const char *selector) {
    return browser_ask(browser, "%s.textContent", find(browser, selector));
}

static void use_mouse(Browser *browser, const char *selector, double across, bool click) {
    static const char *const EVENTS[] = {"mouseMoved", "mousePressed", "mouseReleased"};
    const char *element = find(browser, selector);
    browser_ask(browser, "%s.scrollIntoView({block: 'center', inline: 'nearest'})", element);
    settle(browser);
    char *rest;
    double x = g_ascii_strtod(
        browser_ask(browser,
                    "(r => `${r.x + %f * r.width} ${r.y + r.height / 2}`)(%s.getClientRects()[0])",
                    across, element),
        &rest);
    double y = g_ascii_strtod(rest, NULL);
    for (int i = 0; i < (click ? 3 : 1); i++)
        call(browser, "Input.dispatchMouseEvent",
             json_pack("{ss sf sf ss si}", "type", EVENTS[i], "x", x, "y", y, "button",
                       i ? "left" : "none", "clickCount", i > 0),
             NULL);
    settle(browser);
}

void browser_click(Browser *browser, const char *selector) {
    use_mouse(browser, selector, 0.5, true);
}

void browser_point(Browser *browser, const char *selector, double across) {
    use_mouse(browser, selector, across, false);
}

void browser_go(Browser *browser, const char *address) {
    browser_ask(browser, "location.hash = %s", quoted(browser, address));
    settle(browser);
}

void browser_back(Browser *browser) {
    const char *before = quoted(browser, browser_ask(browser, "location.hash"));
    browser_ask(browser, "history.back()");
    browser_wait(browser, "location.hash !== %s", before);
    settle(browser);
}

void browser_reload(Browser *browser) {
    browser->loaded = false;
    call(browser, "Page.reload", json_object(), NULL);
    while (!browser->loaded) json_decref(next_message(browser));
    settle(browser);
}

const char *browser_print(Browser *browser, double inches, const char *expression) {
    browser_ask(browser, "addEventListener('beforeprint', () => window.printed = %s, {once: true})",
                expression);
    call(browser, "Page.printToPDF",
         json_pack("{sf ss}", "paperWidth", inches, "transferMode", "ReturnAsStream"), "stream");
    return browser_ask(browser, "window.printed");
}

void browser_preview_print(Browser *browser) {
    /* A4, the narrower of the usual papers, less margins of 12 mm, at 96 pixels an inch. */
    set_window(browser, 703, "print");
    browser_ask(browser, "dispatchEvent(new Event('beforeprint'))");
    settle(browser);
}

void browser_type(Browser *browser, const char *text) {
    call(browser, "Input.insertText", json_pack("{ss}", "text", text), NULL);
}

static void press(Browser *browser, const char *name, int code, const char *text) {
    for (int up = 0; up <= 1; up++)
        call(browser, "Input.dispatchKeyEvent",
             json_pack("{ss ss si ss}", "type", up ? "keyUp" : "keyDown", "key", name,
                       "windowsVirtualKeyCode", code, "text", text),
             NULL);
    settle(browser);
}

void browser_press(Browser *browser, char key) {
    press(browser, key == '\t' ? "Tab" : "Enter", key, key == '\t' ? "" : "\r");
}

void browser_press_named(Browser *browser, const char *name) {
    static const struct {
        const char *name;
        int code;
    } KEYS[] = {{"Escape", 27},  {"End", 35},        {"Home", 36},     {"ArrowLeft", 37},
                {"ArrowUp", 38}, {"ArrowRight", 39}, {"ArrowDown", 40}};
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++) {
        if (!g_str_equal(name, KEYS[i].name)) continue;
        press(browser, name, KEYS[i].code, "");
        return;
    }
    fail_msg("There is no key %s", name);
}
