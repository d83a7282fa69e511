/* What a C caller may use. It includes nothing, so a source keeps its implicit declarations. */

/* Reads the next call, or gives 0. If text is due, an int that points to some stands for it. */
int caddie_next(int text_is_due);

#ifdef __SIZEOF_INT128__
typedef __int128 caddie_signed;
typedef unsigned __int128 caddie_unsigned;
#else
typedef long long caddie_signed;
typedef unsigned long long caddie_unsigned;
#endif

/* A type of number: its size, and whether it is floating, signed or unsigned ('f', 'i' or 'u'). */
struct caddie_type {
    int size;
    char kind;
};
#define CADDIE_TYPE(type) \
    ((struct caddie_type){sizeof(type), (type)0.5 == 0.5 ? 'f' : (type)-1 > 0 ? 'u' : 'i'})

/* An argument that its type cannot hold ends the process. */
void *caddie_number(int argument, struct caddie_type type);
long caddie_length(int argument, int level);
/* `type` is that of the items. Lists of lists are rows of pointers, or flat. */
void *caddie_array(int argument, struct caddie_type type, int is_flat);

void caddie_return_integer(caddie_signed result);
void caddie_return_unsigned(caddie_unsigned result);
void caddie_return_single(float result);
void caddie_return_real(long double result);
void caddie_return_truth(_Bool result);
void caddie_return_character(char result);
void caddie_return_text(const char *result);
void caddie_return_pointer(const void *result);

/* tcc has no __auto_type. */
#define CADDIE_LET(name, value) __typeof__(value) name = value
#define CADDIE_IS_VOID(call) __builtin_types_compatible_p(__typeof__(call), void)
#define CADDIE_REPLY(call)                                                                  \
    CADDIE_LET(caddie_result,                                                               \
        __builtin_choose_expr(CADDIE_IS_VOID(call), ((call), (void *)0), (call)));          \
    _Generic(caddie_result,                                                                 \
        caddie_unsigned: caddie_return_unsigned,                                            \
        float: caddie_return_single,                                                        \
        double: caddie_return_real,                                                         \
        long double: caddie_return_real,                                                    \
        _Bool: caddie_return_truth,                                                         \
        char: caddie_return_character,                                                      \
        char *: caddie_return_text,                                                         \
        const char *: caddie_return_text,                                                   \
        void *: caddie_return_pointer,                                                      \
        int *: caddie_return_pointer,                                                       \
        default: caddie_return_integer)(caddie_result)
