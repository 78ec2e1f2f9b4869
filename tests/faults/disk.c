/* Preloaded into a program, to fail the writes that SQLite makes.
 *
 * While a folder has a file named "full", a write to any file in it stops halfway with ENOSPC, and
 * adds a byte to "full" as proof. With KILL_AT_WRITE=N, the program is killed halfway through its
 * Nth write to a write-ahead log. */
#define _GNU_SOURCE /* NOLINT: for pwrite64 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_last_write(const char *path)
{
    static atomic_long count;
    const char *last = getenv("KILL_AT_WRITE");
    return last && strstr(path, ".db-wal") && ++count == strtol(last, NULL, 10);
}

static bool is_on_full_disk(const char *path)
{
    char flag[PATH_MAX];
    const char *slash = strrchr(path, '/');
    snprintf(flag, sizeof flag, "%.*s/full", slash ? (int)(slash - path) : 0, path);
    int file = slash ? open(flag, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    bool is_noted = write(file, "x", 1) == 1;
    close(file);
    return is_noted;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
ssize_t pwrite64(int file, const void *bytes, size_t size, off64_t offset)
{
    char link[32], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    bool is_named = readlink(link, path, sizeof path - 1) > 0;
    bool is_last = is_named && is_last_write(path);
    if (!is_last && !(is_named && is_on_full_disk(path)))
        return syscall(SYS_pwrite64, file, bytes, size, offset);

    syscall(SYS_pwrite64, file, bytes, size / 2, offset);
    if (is_last)
        raise(SIGKILL);
    errno = ENOSPC;
    return -1;
}
