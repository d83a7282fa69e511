// Reads a function's arguments and writes its result. docs/languages.md has the words.
package main

import (
	"bufio"
	"fmt"
	"os"
	"reflect"
	"strconv"
	"strings"
)

var caddieWords []string

func caddieWord() (word string) {
	word, caddieWords = caddieWords[0], caddieWords[1:]
	return word
}

func caddieServe(function interface{}, isCurried bool) {
	requests, replies := bufio.NewReader(os.NewFile(3, "requests")), os.NewFile(4, "replies")
	fmt.Fprint(replies, "text 0\n")
	for {
		if _, err := requests.ReadString('\n'); err != nil {
			return
		}
		line, _ := requests.ReadString('\n')
		caddieWords = strings.Fields(line)[3:]
		results, arguments := []reflect.Value{reflect.ValueOf(function)}, []reflect.Value{}
		for more := true; more; more = isCurried && len(caddieWords) > 0 {
			next, from := results[0], len(arguments)
			for at := 0; at < next.Type().NumIn(); at++ {
				arguments = append(arguments, caddieRead(next.Type().In(at)))
			}
			if next.Type().IsVariadic() {
				results = next.CallSlice(arguments[from:])
			} else {
				results = next.Call(arguments[from:])
			}
		}
		reply := "- n 0"
		if len(results) > 1 {
			reply = "-" + caddieList("l", results)
		} else if len(results) == 1 && results[0].Kind() == reflect.Bool {
			reply = caddieWrite(results[0])[3:] + caddieWrite(results[0])
		} else if len(results) == 1 {
			reply = "-" + caddieWrite(results[0])
		}
		reply += caddieList("l", arguments)
		fmt.Fprintf(replies, "text %d\n%s", len(reply), reply)
	}
}

func caddieRead(wanted reflect.Type) reflect.Value {
	value := reflect.New(wanted).Elem()
	if wanted.Kind() == reflect.Ptr {
		return caddieRead(wanted.Elem()).Addr()
	}
	tag, word := caddieWord(), caddieWord()
	count, _ := strconv.Atoi(word)
	switch tag {
	case "s":
		text := make([]rune, count)
		for at := range text {
			code, _ := strconv.Atoi(caddieWord())
			text[at] = rune(code)
		}
		if count == 1 && (wanted.Kind() == reflect.Int32 || wanted.Kind() == reflect.Uint8 && text[0] < 256) {
			value.Set(reflect.ValueOf(text[0]).Convert(wanted))
		} else {
			value.Set(reflect.ValueOf(string(text)).Convert(wanted))
		}
	case "l":
		for ; count > 0; count-- {
			value.Set(reflect.Append(value, caddieRead(wanted.Elem())))
		}
	default:
		_, err := fmt.Sscan(word, value.Addr().Interface())
		held := caddieWrite(value.Addr())
		if held[1] == 'f' || held[1] == 'g' {
			held = fmt.Sprintf(" f %.0f", value.Float())
		}
		mustMatch := held[1] == 'i' || held[1] == 'f' && tag == "i"
		if err != nil || mustMatch && held[3:] != strings.TrimSuffix(word, ".0") {
			panic("the argument " + word + " does not fit the type of its parameter")
		}
	}
	return value
}

func caddieList(tag string, items []reflect.Value) string {
	words := []string{fmt.Sprintf(" %s %d", tag, len(items))}
	for _, item := range items {
		words = append(words, caddieWrite(item))
	}
	return strings.Join(words, "")
}

func caddieWrite(value reflect.Value) string {
	items := []reflect.Value{}
	switch kind := value.Kind(); {
	case kind == reflect.Invalid:
		return " n 0"
	case kind == reflect.Bool && value.Bool():
		return " b 1"
	case kind == reflect.Bool:
		return " b 0"
	case kind <= reflect.Uintptr || value.Type().String() == "*big.Int":
		return fmt.Sprintf(" i %d", value.Interface())
	case kind == reflect.Float32:
		return fmt.Sprint(" g ", value.Float())
	case kind == reflect.Float64:
		return fmt.Sprint(" f ", value.Float())
	case kind == reflect.Ptr || kind == reflect.Interface:
		return caddieWrite(value.Elem())
	case kind == reflect.String || value.Type() == reflect.TypeOf([]byte{}) || value.Type() == reflect.TypeOf([]rune{}):
		codes := []rune(value.Convert(reflect.TypeOf("")).String())
		return fmt.Sprint(" s ", len(codes), " ", strings.Trim(fmt.Sprint(codes), "[]"))
	case kind == reflect.Slice || kind == reflect.Array:
		for at := 0; at < value.Len(); at++ {
			items = append(items, value.Index(at))
		}
		return caddieList("l", items)
	case kind == reflect.Map:
		for _, key := range value.MapKeys() {
			items = append(items, reflect.ValueOf([]interface{}{key.Interface(), value.MapIndex(key).Interface()}))
		}
		return caddieList("m", items)
	}
	return " x " + value.Kind().String()
}
