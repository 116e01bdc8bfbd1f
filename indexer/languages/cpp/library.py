"""The headers and the global names of the standard libraries of C, C++ and POSIX."""

from indexer.languages.cpp.read.vocabulary import NUMBER_ALIASES

_C_HEADERS = """
    assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign
    stdarg stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string tgmath threads time uchar
    wchar wctype
    """
_POSIX_HEADERS = """
    alloca arpa/inet dirent dlfcn fcntl grp malloc netdb netinet/in poll pthread pwd sched semaphore
    spawn strings sys/ioctl sys/mman sys/param sys/resource sys/select sys/socket sys/stat sys/time
    sys/types sys/uio sys/un sys/wait termios unistd
    """
_CPP_HEADERS = """
    algorithm any array atomic barrier bit bitset charconv chrono codecvt compare complex concepts
    condition_variable coroutine deque exception execution expected filesystem format forward_list
    fstream functional future initializer_list iomanip ios iosfwd iostream istream iterator latch
    limits list locale map memory memory_resource mutex new numbers numeric optional ostream print
    queue random ranges ratio regex scoped_allocator semaphore set shared_mutex source_location span
    sstream stack stdexcept stop_token streambuf string string_view system_error thread tuple
    type_traits typeindex typeinfo unordered_map unordered_set utility valarray variant vector
    version
    """
_NAMES = """
    __has_attribute __has_builtin __has_cpp_attribute __has_extension __has_feature __has_include
    std NULL EOF FILE assert errno offsetof stdin stdout stderr va_list va_start va_end va_arg
    va_copy bool true false size_t ssize_t ptrdiff_t intptr_t uintptr_t intmax_t uintmax_t
    max_align_t nullptr_t wchar_t wint_t off_t pid_t uid_t gid_t mode_t time_t pthread_t CHAR_BIT
    INT_MIN INT_MAX UINT_MAX LONG_MIN LONG_MAX ULONG_MAX SIZE_MAX PATH_MAX EXIT_SUCCESS EXIT_FAILURE
    malloc calloc realloc free alloca abort exit atexit getenv system qsort bsearch rand srand atoi
    atol atof strtol strtoll strtoul strtoull strtod memcpy memmove memset memcmp memchr strlen
    strnlen strcpy strncpy strcat strncat strcmp strncmp strcasecmp strchr strrchr strstr strdup
    strerror strtok printf fprintf sprintf snprintf vprintf vfprintf vsprintf vsnprintf scanf fscanf
    sscanf puts putchar getchar perror fopen fclose fread fwrite fflush fgets fputs fputc fseek
    ftell isalnum isalpha isdigit islower isprint isspace isupper isxdigit tolower toupper abs labs
    fabs ceil floor round sqrt pow exp log log2 log10 sin cos tan fmod
    """

LIBRARY_HEADERS = frozenset(
    [f"{name}.h" for name in (_C_HEADERS + _POSIX_HEADERS).split()]
    + [f"c{name}" for name in _C_HEADERS.split()]
    + _CPP_HEADERS.split()
)
LIBRARY_NAMES = frozenset(
    [*_NAMES.split(), *NUMBER_ALIASES]
    + [f"{sign}INT{bits}_MAX" for sign in ("", "U") for bits in (8, 16, 32, 64)]
)
"""These are the commonest. No namesake is offered for one that a file does not include."""


def included_path(delimited: str) -> str:
    """Returns the path in `<a.h>` or `"a.h"`. `./` marks a project's own `"time.h"`."""
    path = delimited[1:-1]
    return f"./{path}" if delimited.startswith('"') and path in LIBRARY_HEADERS else path
