/* A program of the Windows zip. It hosts CPython in its own process, so a GUI's pipes and its kill reach the engine.
   The build defines LIBRARY, the name of CPython's DLL, and PROGRAM, the line of Python to run. */
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

#define LONGEST_PATH 32768

static wchar_t runtime[LONGEST_PATH + 64], library[LONGEST_PATH + 64], python[LONGEST_PATH + 64];

int wmain(int count, wchar_t **words) {
    GetModuleFileNameW(NULL, runtime, LONGEST_PATH);
    wchar_t *name = wcsrchr(runtime, L'\\');
    wcscpy(name ? name + 1 : runtime, L"runtime\\");
    wcscat(wcscpy(library, runtime), LIBRARY);
    wcscat(wcscpy(python, runtime), L"python.exe");

    HMODULE module = LoadLibraryExW(library, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    int (*python_main)(int, wchar_t **) = module ? (void *)GetProcAddress(module, "Py_Main") : NULL;
    wchar_t **arguments = calloc(count + 3, sizeof *arguments);
    if (!python_main || !arguments) {
        fprintf(stderr, "henka: cannot load runtime\\%ls (error %lu). Unpack the whole zip, and keep this program in it.\n",
                LIBRARY, GetLastError());
        return 1;
    }
    /* Extension modules in other folders need the libraries there too. */
    AddDllDirectory(runtime);

    /* The first word becomes sys.executable, by which Henka starts its own engines. */
    arguments[0] = python;
    arguments[1] = L"-c";
    arguments[2] = PROGRAM;
    for (int index = 1; index < count; index++) arguments[index + 2] = words[index];
    return python_main(count + 2, arguments);
}
