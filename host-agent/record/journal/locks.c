#define _GNU_SOURCE /* NOLINT: for open file description locks */
#include "journal/locks.h"

#include "base/fault.h"
#include "base/retry.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { BYTE_OPENING, BYTE_IN_USE, FIRST_TASK_BYTE };
enum { OPENING_PATIENCE_MS = 60 * 1000 };

struct Locks {
    int file;
};

static bool set_lock(const Locks *locks, off_t byte, short type)
{
    struct flock lock = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    return fcntl(locks->file, F_OFD_SETLK, &lock) == 0;
}

static bool await_turn(const Locks *locks, GError **error)
{
    Retry retry = {.first_ms = 2, .longest_ms = 100};
    Deadline deadline = deadline_within(DEADLINE_NEVER, OPENING_PATIENCE_MS);
    while (!set_lock(locks, BYTE_OPENING, F_WRLCK)) {
        if (errno != EAGAIN)
            return FAULT(error, FAULT_UNAVAILABLE, "cannot lock it: %s", g_strerror(errno));
        if (!retry_wait(&retry, deadline, RETRY_BY_POLICY))
            return FAULT(error, FAULT_UNAVAILABLE, "another host-agent is stuck while opening it");
    }
    return true;
}

Locks *locks_open(const char *folder, GError **error)
{
    if (g_mkdir_with_parents(folder, 0700) != 0)
        return FAULT_NULL(error, FAULT_UNAVAILABLE, "cannot make the folder %s: %s", folder,
                          g_strerror(errno));
    g_autofree char *path = g_build_filename(folder, "journal.lock", NULL);
    Locks locks = {open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600)};
    if (locks.file < 0)
        return FAULT_NULL(error, FAULT_UNAVAILABLE, "cannot open %s: %s", path, g_strerror(errno));
    if (await_turn(&locks, error))
        return g_memdup2(&locks, sizeof locks);
    close(locks.file);
    return NULL;
}

void locks_end_opening(Locks *locks)
{
    set_lock(locks, BYTE_IN_USE, F_RDLCK);
    set_lock(locks, BYTE_OPENING, F_UNLCK);
}

void locks_close(Locks *locks)
{
    if (locks)
        close(locks->file);
    g_free(locks);
}

bool locks_are_shared(const Locks *locks)
{
    struct flock lock = {
        .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = BYTE_IN_USE, .l_len = 1};
    return fcntl(locks->file, F_OFD_GETLK, &lock) != 0 || lock.l_type != F_UNLCK;
}

/* The note is the file's size, which takes no room on a full disk. */
void locks_set_suspect(Locks *locks, bool is_suspect)
{
    if (ftruncate(locks->file, is_suspect) != 0)
        g_warning("cannot record the journal's state: %s", g_strerror(errno));
}

bool locks_is_suspect(const Locks *locks)
{
    return lseek(locks->file, 0, SEEK_END) > 0;
}

/* A lock may lie past the file's end, so 60 bits of a hash give each task a byte of its own. */
static off_t byte_of(const char *task_id)
{
    g_autofree char *digits = g_compute_checksum_for_string(G_CHECKSUM_SHA256, task_id, -1);
    digits[60 / 4] = '\0';
    return FIRST_TASK_BYTE + (off_t)g_ascii_strtoll(digits, NULL, 16);
}

bool locks_hold_task(Locks *locks, const char *task_id, GError **error)
{
    if (set_lock(locks, byte_of(task_id), F_WRLCK))
        return true;
    if (errno == EAGAIN)
        return FAULT(error, FAULT_ALREADY_EXISTS,
                     "another host-agent is still running task %s; wait for it, or stop it",
                     task_id);
    return FAULT(error, FAULT_UNAVAILABLE, "cannot lock task %s: %s", task_id, g_strerror(errno));
}

void locks_release_task(Locks *locks, const char *task_id)
{
    set_lock(locks, byte_of(task_id), F_UNLCK);
}
