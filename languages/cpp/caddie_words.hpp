// Reads a C++ function's arguments and writes its result. docs/languages.md has the words.

#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace caddie {

// A long double has up to 4,933 digits before its point.
constexpr int LONGEST_NUMBER = 5000;

struct Value {
    // The codes of a string have the tag 'c'.
    char tag = 'c';
    std::string word;
    std::vector<Value> items;
};

inline std::vector<Value> arguments;
inline std::FILE *requests = fdopen(3, "r"), *replies = fdopen(4, "w");
// The arrays that were made for this call, each with its length.
inline std::vector<std::pair<const void *, size_t>> arrays;

template <class Type> std::decay_t<Type> parameter_of(void (*)(Type));
template <class Function> using Parameter = decltype(parameter_of((Function *)nullptr));

inline bool has_items(const Value &value) { return value.tag == 's' || value.tag == 'l' || value.tag == 'm'; }

inline Value read(bool is_code) {
    Value value;
    if (!is_code && std::fscanf(requests, " %c", &value.tag) != 1) std::exit(0);
    static char word[LONGEST_NUMBER];
    if (std::fscanf(requests, "%4999s", word) != 1) std::exit(0);
    value.word = word;
    for (long left = has_items(value) ? std::atol(word) : 0; left; left--) value.items.push_back(read(value.tag == 's'));
    return value;
}

inline void send(const std::string &words) {
    // <iostream> is slow to compile, and only a source that includes it can have used it.
#if defined(_GLIBCXX_IOSTREAM) || defined(_LIBCPP_IOSTREAM)
    std::cout.flush();
#endif
    std::fflush(stdout);
    std::fprintf(replies, "text %zu\n%s", words.size(), words.c_str()), std::fflush(replies);
}

inline bool next() {
    static bool has_started = (send(""), true);
    if (!has_started || std::fscanf(requests, "%*s %*s %*s") == EOF) return false;
    arrays.clear(), arguments = read(false).items;
    return true;
}

// A number as two words. A whole one has all its digits, whatever its type.
template <class Type> std::string number_words(Type number) {
    if constexpr (std::is_floating_point_v<Type>) {
        char text[LONGEST_NUMBER];
        bool is_whole = number - number == 0 && __builtin_truncl(number) == number;
        std::snprintf(text, sizeof text, is_whole ? " i %.0Lf" : sizeof number == 4 ? " g %.9Lg" : " f %.21Lg", (long double)number);
        return text;
    } else {
        std::string digits;
        for (auto rest = +number; rest || digits.empty(); rest /= 10) {
            digits.insert(0, 1, char('0' + std::abs(int(rest % 10))));
        }
        return (number < 0 ? " i -" : " i ") + digits;
    }
}

inline void require(bool fits, const Value &value) {
    if (fits) return;
    auto name = value.tag == 's' ? "that is a string" : has_items(value) ? "that is a list" : value.word.c_str();
    std::fprintf(stderr, "the argument %s does not fit the type of its parameter\n", name);
    std::exit(1);
}

template <class Type> Type make_number(const Value &value) {
    if (value.tag == 's' && value.items.size() == 1) return make_number<Type>(value.items[0]);
    require(!has_items(value), value);
    const char *word = value.word.c_str();
    Type number = 0;
    if (value.tag == 'f' || std::is_floating_point_v<Type>) {
        number = Type(std::is_same_v<Type, long double> ? std::strtold(word, nullptr) : std::strtod(word, nullptr));
    } else {
        for (char digit : value.word) {
            if (digit != '-') number = Type(number * 10 + (*word == '-' ? '0' - digit : digit - '0'));
        }
    }
    if (value.tag == 'f') require(std::is_floating_point_v<Type> || number == std::strtod(word, nullptr), value);
    else require(value.tag == 'c' || number_words(number) == " i " + value.word, value);
    return number;
}

template <class Type> Type make(const Value &value) {
    require(std::is_arithmetic_v<Type> || has_items(value), value);
    if constexpr (std::is_arithmetic_v<Type>) {
        return make_number<Type>(value);
    } else if constexpr (std::is_pointer_v<Type>) {
        using Item = std::remove_const_t<std::remove_pointer_t<Type>>;
        auto array = new Item[2 * value.items.size() + 16]{};
        for (size_t at = 0; at < value.items.size(); at++) array[at] = make<Item>(value.items[at]);
        arrays.emplace_back(array, value.items.size());
        return array;
    } else if constexpr (requires(Type pair) { pair.first; }) {
        require(value.items.size() == 2, value);
        return {make<std::remove_const_t<decltype(Type::first)>>(value.items[0]),
                make<decltype(Type::second)>(value.items[1])};
    } else {
        Type container;
        for (auto &item : value.items) {
            container.insert(container.end(), make<typename Type::value_type>(item));
        }
        return container;
    }
}

template <class Type> std::string words(const Type &value) {
    auto counted = [](const char *tag, size_t count) { return tag + std::to_string(count); };
    if constexpr (std::is_same_v<Type, bool> || std::is_same_v<Type, std::vector<bool>::reference>) {
        return value ? " b 1" : " b 0";
    } else if constexpr (std::is_same_v<Type, char>) {
        return counted(" s 1 ", value & 255);
    } else if constexpr (std::is_arithmetic_v<Type>) {
        return number_words(value);
    } else if constexpr (std::is_convertible_v<Type, std::string_view>) {
        if constexpr (std::is_pointer_v<Type>) if (!value) return " n 0";
        std::string_view text = value;
        std::string codes = counted(" s ", text.size());
        for (unsigned char code : text) codes += counted(" ", code);
        return codes;
    } else if constexpr (requires { value.begin() != value.end(); }) {
        std::string items;
        size_t count = 0;
        for (const auto &item : value) items += words(item), count++;
        return counted(requires { typename Type::mapped_type; } ? " m " : " l ", count) + items;
    } else if constexpr (requires { value.first, value.second; }) {
        return " l 2" + words(value.first) + words(value.second);
    } else if constexpr (std::is_pointer_v<Type> && requires { value[0]; }) {
        for (auto [array, length] : arrays) {
            if (array == value) return words(std::vector(value, value + length));
        }
        return " x pointer";
    } else {
        return " x object";
    }
}

template <class Call, class... Arguments> void reply(Call call, const Arguments &...passed) {
    std::string line = "- n 0";
    if constexpr (std::is_void_v<decltype(call())>) {
        call();
    } else {
        auto result = call();
        if constexpr (requires { bool(result); }) line = result ? "1" : "0";
        line = line[0] + words(result);
    }
    send(((line + " l " + std::to_string(sizeof...(passed))) + ... + words(passed)));
}

} // namespace caddie
