using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Reflection;

// Reads a method's arguments and writes its result. docs/languages.md has the words.
static class CaddieWords {
    static readonly CultureInfo Plain = CultureInfo.InvariantCulture;
    static Queue<string> words;
    static int take;

    static Stream Descriptor(int number, FileAccess access) {
        var path = "/dev/fd/" + number;
        return new FileStream(path, FileMode.Open, access, FileShare.ReadWrite, 1);
    }

    public static void Serve(object answer, string name, bool isCurried) {
        var requests = new StreamReader(Descriptor(3, FileAccess.Read));
        var replies = new StreamWriter(Descriptor(4, FileAccess.Write)) { AutoFlush = true };
        var any = BindingFlags.Instance | BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;
        var member = answer.GetType().GetMember(name, any)[0];
        replies.Write("text 0\n");
        while (requests.ReadLine() != null) {
            words = new Queue<string>(requests.ReadLine().Split(' '));
            take = int.Parse(words.Dequeue());
            words.Dequeue();
            int count = int.Parse(words.Dequeue());
            var arguments = new List<object>();
            var result = member is FieldInfo ? ((FieldInfo)member).GetValue(answer) : answer;
            do {
                var method = result is Delegate ? result.GetType().GetMethod("Invoke") : (MethodInfo)member;
                var types = method.GetParameters().Select(it => it.ParameterType).Take(isCurried ? 1 : count);
                var passed = types.Select(it => Read(it.IsByRef ? it.GetElementType() : it)).ToArray();
                var left = method.GetParameters().Skip(passed.Length).Select(it => Type.Missing);
                var all = passed.Concat(left).ToArray();
                result = method.Invoke(result, all);
                arguments.AddRange(all.Take(passed.Length));
            } while (isCurried && arguments.Count < count);
            var reply = (result is bool ? (bool)result ? "1" : "0" : "-") + Words(result) + Words(arguments);
            Console.Out.Flush();
            replies.Write("text " + reply.Length + "\n" + reply);
        }
    }

    static object Read(Type type) {
        string tag = words.Dequeue(), word = words.Dequeue();
        if (tag == "s") {
            var codes = Enumerable.Range(0, int.Parse(word)).Select(_ => int.Parse(words.Dequeue()));
            var text = string.Concat(codes.Select(char.ConvertFromUtf32));
            return type == typeof(char) ? text.Single() : type == typeof(char[]) ? text.ToCharArray() : (object)text;
        }
        if (tag == "l" || tag == "m") {
            var item = type.GetElementType() ?? type.GetGenericArguments().FirstOrDefault() ?? typeof(object);
            var items = Array.CreateInstance(item, int.Parse(word));
            for (int at = 0; at < items.Length; at++) items.SetValue(Read(item), at);
            return type.IsAssignableFrom(items.GetType()) ? items : Activator.CreateInstance(type, items);
        }
        if (tag == "n" || tag == "b") return tag == "n" ? null : (object)(word == "1");
        if (type == typeof(BigInteger)) return BigInteger.Parse(word);
        var number = Convert.ChangeType(word, type != typeof(object) ? type : tag == "f" ? typeof(double) : typeof(int), Plain);
        if (tag == "i" && (number is double || number is float) && new BigInteger(Convert.ToDouble(number)) != BigInteger.Parse(word)) {
            throw new ArgumentException("the argument " + word + " does not fit the type of its parameter");
        }
        return number;
    }

    static string Counted(string tag, IEnumerable<string> items) {
        var all = items.ToList();
        return tag + all.Count + string.Concat(all);
    }

    static string Words(object value) {
        if (value == null || value is bool) return value == null ? " n 0" : (bool)value ? " b 1" : " b 0";
        if (value is string || value is char || value is char[] || value is System.Text.StringBuilder) {
            var bytes = System.Text.Encoding.UTF32.GetBytes(value is char[] ? new string((char[])value) : value.ToString());
            return Counted(" s ", Enumerable.Range(0, bytes.Length / 4).Select(at => " " + BitConverter.ToInt32(bytes, at * 4)));
        }
        if (value is double || value is float) return (value is float ? " g " : " f ") + Convert.ToDouble(value).ToString("G17", Plain);
        if (value is BigInteger || value is decimal || value.GetType().IsPrimitive) return " i " + Convert.ToString(value, Plain);
        if (value is ICollection) {
            return Counted(value is IDictionary ? " m " : " l ", ((IEnumerable)value).Cast<object>().Select(Words));
        }
        if (value is IEnumerable) return Counted(" z ", ((IEnumerable)value).Cast<object>().Take(take + 1).Select(Words));
        var type = value.GetType();
        if (type.Name.StartsWith("ValueTuple")) return Counted(" l ", type.GetFields().Select(it => Words(it.GetValue(value))));
        if (type.Name.StartsWith("Tuple") || type.Name.StartsWith("KeyValuePair")) {
            return Counted(" l ", type.GetProperties().Select(it => Words(it.GetValue(value))));
        }
        return " x " + type.Name;
    }
}
