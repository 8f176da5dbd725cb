/* git.exe for Wine, where Git for Windows is not to be had. It has git.sh run the host's git.
   Wine's pipes do not reach a Linux program, so the call and its streams pass through files. */
#include <windows.h>
#include <direct.h>
#include <stdio.h>

typedef int(WINAPI *SpawnOnHost)(const char **arguments, int waits);

static char folder[MAX_PATH];

static HANDLE open_in_folder(const char *name, DWORD how) {
    char path[MAX_PATH * 2];
    snprintf(path, sizeof path, "%s\\%s", folder, name);
    return CreateFileA(path, GENERIC_READ | GENERIC_WRITE, 0, NULL, how, 0, NULL);
}

static void pour(HANDLE source, HANDLE sink) {
    char chunk[65536];
    DWORD size;
    while (ReadFile(source, chunk, sizeof chunk, &size, NULL) && size > 0)
        WriteFile(sink, chunk, size, &size, NULL);
}

/* In UTF-8, each ended by a zero byte. */
static void save_words(const char *name, wchar_t **words) {
    static char word[100000];
    HANDLE file = open_in_folder(name, CREATE_ALWAYS);
    for (; *words; words++) {
        DWORD size = WideCharToMultiByte(CP_UTF8, 0, *words, -1, word, sizeof word, NULL, NULL);
        WriteFile(file, word, size, &size, NULL);
    }
    CloseHandle(file);
}

static void pass_on(const char *name, DWORD stream) {
    HANDLE file = open_in_folder(name, OPEN_EXISTING);
    pour(file, GetStdHandle(stream));
    CloseHandle(file);
}

int wmain(int count, wchar_t **arguments, wchar_t **variables) {
    char call[40];
    snprintf(call, sizeof call, "%lu-%lu", GetCurrentProcessId(), GetTickCount());
    snprintf(folder, sizeof folder, "C:\\git-calls\\%s", call);
    CreateDirectoryA(folder, NULL);

    arguments[0] = _wgetcwd(NULL, 0);
    save_words("arguments", arguments);
    save_words("variables", variables);
    HANDLE input = open_in_folder("stdin", CREATE_ALWAYS);
    for (int at = 1; at < count; at++) /* Otherwise the caller's own input may stay open for ever. */
        if (wcsstr(arguments[at], L"--stdin") || wcsstr(arguments[at], L"--batch") || wcsstr(arguments[at], L"--index-info"))
            pour(GetStdHandle(STD_INPUT_HANDLE), input);
    CloseHandle(input);

    const char *relay[] = {"/bin/bash", RELAY, call, NULL};
    int code = ((SpawnOnHost)GetProcAddress(GetModuleHandleA("ntdll"), "__wine_unix_spawnvp"))(relay, TRUE);
    pass_on("stdout", STD_OUTPUT_HANDLE);
    pass_on("stderr", STD_ERROR_HANDLE);
    return code;
}
