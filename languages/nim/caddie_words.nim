## Reads a function's arguments and writes its result. docs/languages.md has the words.

import std/[macros, strutils]

proc strtod(text: cstring, rest: pointer): float {.importc, header: "<stdlib.h>".}

var
  words: seq[string]
  at, take: int
  requests, replies: File

proc nextWord(): string =
  inc at
  words[at]

proc require(fits: bool) =
  if not fits: quit "the argument does not fit the type of its parameter"

proc caddieRead*(T: typedesc): T =
  let tag = nextWord()
  let word = nextWord()
  when T is bool:
    require tag == "b"
    word == "1"
  elif T is SomeUnsignedInt:
    require tag == "i" and word[0] != '-' and $T(word.parseBiggestUInt) == word
    T(word.parseBiggestUInt)
  elif T is SomeSignedInt:
    try: result = T(word.parseBiggestInt)
    except ValueError: require false
    require tag == "i"
  elif T is SomeFloat:
    result = T(strtod(word.cstring, nil))
    require tag == "f" or tag == "i" and result.formatFloat(ffDecimal, 1) == word & ".0"
  elif T is char:
    require tag == "s" and word == "1"
    chr(nextWord().parseInt)
  elif T is string | seq[char]:
    require tag == "s" or tag == "l" and T is seq
    for _ in 1 .. word.parseInt:
      result.add(if tag == "s": chr(nextWord().parseInt) else: caddieRead(char))
  elif T is seq:
    require tag in ["l", "m"]
    for _ in 1 .. word.parseInt: result.add caddieRead(typeof(result[0]))
  elif T is array:
    require tag == "l" and word == $result.len
    for item in result.mitems: item = caddieRead(typeof(item))
  else:
    var count = 0
    for _ in result.fields: inc count
    require tag == "l" and word == $count
    for item in result.fields: item = caddieRead(typeof(item))

macro declared(function: typed, place: static int): untyped =
  result = function.getTypeImpl[0][place][1]
  if result.kind == nnkVarTy: result = result[0]
  result = newCall("typeof", newCall("default", parseExpr(result.repr.replace("openArray", "seq"))))

template caddieType*(function: untyped, place: int, given: typedesc): untyped =
  ## The type that a parameter declares or, for a generic one, the type that the cases have.
  when compiles(caddieRead(declared(function, place))): declared(function, place) else: given

proc written[T](value: T): string =
  var count = 0
  template add(more: string) =
    result.add more
    inc count
  when T is bool: return " b " & $ord(value)
  elif T is SomeInteger: return " i " & $value
  elif T is SomeFloat:
    return (if T is float32: " g " else: " f ") & value.formatFloat(ffScientific, 17)
  elif T is char: return " s 1 " & $ord(value)
  elif T is string:
    for code in value: add " " & $ord(code)
  elif T is tuple:
    for item in value.fields: add written(item)
  elif compiles(for _ in value: discard):
    for item in value: add written(item)
  else: return " x object"
  (if T is string: " s " else: " l ") & $count & result

proc send(reply: string) =
  stdout.flushFile
  replies.write "text ", reply.len, "\n", reply
  replies.flushFile

template caddieReturn*(call, arguments: untyped) =
  when typeof(call) is void:
    call
    send "- n 0" & written(arguments)
  else:
    let value = call
    send (when value is bool: $ord(value) else: "-") & written(value) & written(arguments)

template caddieYield*(call, arguments: untyped) =
  var items: seq[string]
  for item in call:
    items.add written(item)
    if items.len > take: break
  send "- z " & $items.len & items.join

proc nextRequest(): bool =
  var header: string
  result = requests.readLine(header)
  if result:
    words = requests.readLine.split(' ')
    take = words[0].parseInt
    at = 2

template caddieServe*(call: untyped) =
  doAssert requests.open(3) and replies.open(4, fmWrite)
  send ""
  while nextRequest(): call
