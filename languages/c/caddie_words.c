/* Reads a C function's arguments and writes its result. docs/languages.md has the words. */

#include "caddie_words.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Room after each string, for a function that lengthens one in place. */
#define SLACK 256

/* A long double has up to 4,933 digits before its point. */
#define LONGEST_NUMBER 5000

struct value {
    /* The codes of a string have the tag 'c'. */
    char tag, *word;
    long count;
    struct value *items;
    /* Where the function has it, as what, and whether its items there are pointers. */
    void *stored;
    struct caddie_type type;
    int has_rows;
};

/* Golfed C keeps pointers in ints, so arguments lie in static memory, below 2 GiB. */
static _Alignas(16) char arena[1 << 29];
static size_t used;
static struct value arguments;
static FILE *requests, *replies, *reply;
static int wants_text;

static void *allocate(size_t size) {
    char *start = arena + used;
    used += (size + 15) / 16 * 16;
    if (used > sizeof arena) abort();
    return memset(start, 0, size);
}

static int has_items(const struct value *value) { return strchr("slm", value->tag) != NULL; }

static void read_value(struct value *value, int is_code) {
    char word[LONGEST_NUMBER];
    value->tag = 'c';
    if (!is_code && fscanf(requests, " %c", &value->tag) != 1) exit(0);
    if (fscanf(requests, "%4999s", word) != 1) exit(0);
    value->word = strcpy(allocate(strlen(word) + 1), word);
    if (!has_items(value)) return;
    value->count = atol(value->word);
    value->items = allocate(value->count * sizeof *value);
    for (long at = 0; at < value->count; at++) read_value(value->items + at, value->tag == 's');
}

int caddie_next(int text_is_due) {
    if (!requests) {
        requests = fdopen(3, "r"), replies = fdopen(4, "w");
        fputs("text 0\n", replies), fflush(replies);
    }
    used = 0, wants_text = text_is_due;
    if (fscanf(requests, "%*s %*s %*s") == EOF) return 0;
    read_value(&arguments, 0);
    return 1;
}

/* An integer's bits, with its sign extended. The machine is taken to be little-endian. */
static caddie_unsigned integer_at(const char *place, struct caddie_type type) {
    caddie_unsigned bits = -(type.kind == 'i' && place[type.size - 1] & 128);
    memcpy(&bits, place, type.size);
    return bits;
}

/* The number at a place as two words. A whole one has all its digits, whatever its type. */
static char *number_at(const void *place, struct caddie_type type) {
    static char words[LONGEST_NUMBER];
    if (type.kind == 'f') {
        long double real = type.size == 4 ? *(float *)place : type.size == 8 ? *(double *)place : *(long double *)place;
        int is_whole = isfinite(real) && real == truncl(real);
        sprintf(words, is_whole ? "i %.0Lf" : type.size == 4 ? "g %.9Lg" : "f %.21Lg", real);
        return words;
    }
    caddie_unsigned rest = integer_at(place, type);
    int is_negative = type.kind == 'i' && (caddie_signed)rest < 0;
    char *start = words + LONGEST_NUMBER - 1;
    if (is_negative) rest = -rest;
    do *--start = (char)('0' + rest % 10);
    while (rest /= 10);
    return memcpy(start - 2 - is_negative, "i -", 2 + is_negative);
}

static void refuse(const char *what) {
    fprintf(stderr, "the argument %s does not fit the type of its parameter\n", what);
    exit(1);
}

static void store_number(const struct value *value, struct caddie_type type, void *place) {
    char word[LONGEST_NUMBER];
    strcpy(word, value->word);
    if (type.kind != 'f') {
        double real = value->tag == 'f' ? strtod(word, NULL) + 0.0 : 0.5;
        if (real == trunc(real)) sprintf(word, "%.0f", real);
        caddie_unsigned bits = 0;
        for (char *digit = word + (*word == '-'); *digit; digit++) bits = bits * 10 + *digit - '0';
        if (*word == '-') bits = -bits;
        memcpy(place, &bits, type.size);
    } else if (type.size == 4) *(float *)place = strtof(word, NULL);
    else if (type.size == 8) *(double *)place = strtod(word, NULL);
    else *(long double *)place = strtold(word, NULL);
    if (value->tag == 'c' || (value->tag == 'f' && type.kind == 'f')) return;
    if (!strcmp(number_at(place, type) + 2, word)) return;
    /* Golfed C takes an unsigned number as an int with the same bits. */
    struct caddie_type same_bits = {type.size, 'u'};
    if (type.kind != 'i' || type.size != 4 || strcmp(number_at(place, same_bits) + 2, word)) refuse(word);
    fprintf(stderr, "the argument %s is %d as an int\n", word, *(int *)place);
}

void *caddie_number(int argument, struct caddie_type type) {
    const struct value *value = arguments.items + argument;
    void *place = allocate(type.size);
    if (value->tag == 's' && value->count == 1) value = value->items;
    if (has_items(value)) refuse("that is no single character");
    store_number(value, type, place);
    return place;
}

long caddie_length(int argument, int level) {
    const struct value *value = arguments.items + argument;
    for (; level && value->count && has_items(value->items); level--) value = value->items;
    return level ? 0 : value->count;
}

static size_t count_leaves(const struct value *value) {
    size_t count = !has_items(value);
    for (long at = 0; has_items(value) && at < value->count; at++) {
        count += count_leaves(value->items + at);
    }
    return count;
}

/* Puts a value's numbers one after another, and gives their end. */
static char *store_flat(struct value *value, struct caddie_type type, char *place) {
    value->stored = place, value->type = type;
    if (!has_items(value)) return store_number(value, type, place), place + type.size;
    for (long at = 0; at < value->count; at++) place = store_flat(value->items + at, type, place);
    return place;
}

/* Every array is followed by a zero. */
static void *store(struct value *value, struct caddie_type type, int is_flat) {
    value->has_rows = !is_flat && has_items(value) && value->count && has_items(value->items);
    if (!value->has_rows) {
        store_flat(value, type, allocate((2 * count_leaves(value) + SLACK) * type.size));
        return value->stored;
    }
    void **rows = allocate((value->count + 1) * sizeof *rows);
    for (long at = 0; at < value->count; at++) rows[at] = store(value->items + at, type, 0);
    return value->stored = rows;
}

void *caddie_array(int argument, struct caddie_type type, int is_flat) {
    return store(arguments.items + argument, type, is_flat);
}

static void write_text(const char *text, struct caddie_type type, long most) {
    long length = 0, size = type.size;
    while (length != most && integer_at(text + length * size, type)) length++;
    fprintf(reply, " s %ld", length);
    for (long at = 0; at < length; at++) {
        fprintf(reply, " %d", text[at * size] & 255);
    }
}

/* The row that a list now holds at this place: a function may have swapped its pointers. */
static const struct value *row_at(const struct value *list, long at) {
    for (long step = 0; list->has_rows && step < list->count; step++) {
        const struct value *row = list->items + (at + step) % list->count;
        if (row->stored == ((void **)list->stored)[at]) return row;
    }
    return list->has_rows ? NULL : list->items + at;
}

/* An argument as it is after the call. In a flat array a string has no end of its own. */
static void write_argument(const struct value *value, int is_flat) {
    if (!value) {
        fputs(" x pointer", reply);
    } else if (value->tag == 's' && value->stored) {
        write_text(value->stored, value->type, is_flat ? value->count : -1);
    } else if (has_items(value)) {
        fprintf(reply, " %c %ld", value->tag, value->count);
        for (long at = 0; at < value->count; at++) {
            if (value->tag == 's') fprintf(reply, " %s", value->items[at].word);
            else write_argument(row_at(value, at), value->stored && !value->has_rows);
        }
    } else if (value->stored) {
        fprintf(reply, " %s", number_at(value->stored, value->type));
    } else {
        fprintf(reply, " %c %s", value->tag, value->word);
    }
}

static char *reply_text;
static size_t reply_length;

static void begin_reply(const char *truth) {
    reply = open_memstream(&reply_text, &reply_length);
    fputs(truth, reply);
}

static void end_reply(void) {
    write_argument(&arguments, 0);
    fclose(reply), fflush(stdout);
    fprintf(replies, "text %zu\n%s", reply_length, reply_text), fflush(replies);
    free(reply_text);
}

/* The kernel says whether memory can be read, where reading it would crash. */
static int is_readable(const char *text) { return access(text, F_OK) == 0 || errno != EFAULT; }

#define RETURN_NUMBER(result) \
    begin_reply(result ? "1 " : "0 "), fputs(number_at(&result, CADDIE_TYPE(__typeof__(result))), reply), end_reply()

void caddie_return_integer(caddie_signed result) {
    if (wants_text && is_readable((char *)(long)result)) caddie_return_text((char *)(long)result);
    else RETURN_NUMBER(result);
}

void caddie_return_unsigned(caddie_unsigned result) { RETURN_NUMBER(result); }

void caddie_return_single(float result) { RETURN_NUMBER(result); }

void caddie_return_real(long double result) { RETURN_NUMBER(result); }

void caddie_return_truth(_Bool result) {
    begin_reply(result ? "1 b 1" : "0 b 0"), end_reply();
}

void caddie_return_character(char result) {
    begin_reply(result ? "1" : "0");
    fprintf(reply, wants_text ? " s 1 %d" : " i %d", wants_text ? result & 255 : result);
    end_reply();
}

void caddie_return_text(const char *result) {
    if (result && is_readable(result)) begin_reply("1"), write_text(result, CADDIE_TYPE(char), -1), end_reply();
    else caddie_return_pointer(result);
}

/* A pointer has a known length only if it is one of the arguments. */
void caddie_return_pointer(const void *result) {
    const struct value *same = NULL;
    for (long at = 0; at < arguments.count; at++) {
        if (arguments.items[at].stored == result) same = arguments.items + at;
    }
    begin_reply(result ? "1" : "- n 0");
    if (result) write_argument(same, 0);
    end_reply();
}
