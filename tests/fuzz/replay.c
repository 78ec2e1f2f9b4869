/* Stands in for libFuzzer in the other builds: runs a fuzzer once on each file of a folder. */
#include "base/file.h"
#include "fuzz.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    g_autoptr(GDir) folder = argc == 2 ? g_dir_open(argv[1], 0, NULL) : NULL;
    int count = 0;
    for (const char *name; folder && (name = g_dir_read_name(folder)); count++) {
        g_autoptr(Arena) arena = arena_new();
        puts(name);
        const GString *seed =
            file_read(arena, arena_printf(arena, "%s/%s", argv[1], name), 1, NULL);
        /* A copy of the exact size, so that the sanitizer sees a read past its end. */
        g_autofree uint8_t *bytes = g_memdup2(seed->str, seed->len);
        LLVMFuzzerTestOneInput(bytes, seed->len);
    }
    if (count == 0)
        fputs("usage: NAME_fuzz FOLDER_OF_SEEDS\n", stderr);
    return count > 0 ? 0 : 2;
}
