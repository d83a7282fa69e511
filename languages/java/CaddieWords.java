import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.OutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.stream.BaseStream;

/** Reads a method's arguments and writes its result. docs/languages.md has the words. */
final class CaddieWords {
    private static StringTokenizer words;
    private static int take;

    private CaddieWords() {}

    static void serve(Object answer, String name, boolean isCurried) throws Throwable {
        try (BufferedReader requests = new BufferedReader(new FileReader("/dev/fd/3"));
                OutputStream replies = new FileOutputStream("/dev/fd/4")) {
            replies.write("text 0\n".getBytes());
            while (requests.readLine() != null) {
                words = new StringTokenizer(requests.readLine());
                take = Integer.parseInt(words.nextToken());
                words.nextToken();
                String kind = "text ";
                String reply = "";
                try {
                    reply = reply(answer, name, isCurried);
                } catch (Exception error) {
                    error.printStackTrace();
                    kind = "threw ";
                }
                System.out.flush();
                replies.write(kind.concat(Integer.toString(reply.length())).concat("\n").concat(reply).getBytes());
            }
        }
    }

    private static String reply(Object answer, String name, boolean isCurried) throws Throwable {
        Object[] arguments = new Object[Integer.parseInt(words.nextToken())];
        Object result = answer;
        int done = 0;
        do {
            int count = isCurried ? 1 : arguments.length;
            result = call(result, name, arguments, done, count);
            done += count;
        } while (done < arguments.length);
        StringBuilder reply = new StringBuilder(result instanceof Boolean ? (Boolean) result ? "1" : "0" : "-");
        write(result, reply);
        write(arguments, reply);
        return reply.toString();
    }

    /** Reads the next arguments as the types that the method declares, and calls it. */
    private static Object call(Object target, String name, Object[] arguments, int from, int count) throws Throwable {
        Class<?> owner = target.getClass().isSynthetic() ? target.getClass().getInterfaces()[0] : target.getClass();
        for (Method method : owner.getDeclaredMethods()) {
            if (method.getName().equals(name) && method.getParameterCount() == count) {
                Object[] passed = new Object[count];
                for (int at = 0; at < count; at++) {
                    arguments[from + at] = passed[at] = read(method.getGenericParameterTypes()[at]);
                }
                method.setAccessible(true);
                try {
                    return method.invoke(target, passed);
                } catch (InvocationTargetException thrown) {
                    throw thrown.getCause();
                }
            }
        }
        throw new NoSuchMethodException(name + " with " + count + " parameters");
    }

    private static Object read(Type type) {
        String tag = words.nextToken();
        String word = words.nextToken();
        if (tag.equals("s")) {
            StringBuilder text = new StringBuilder();
            for (int left = Integer.parseInt(word); left > 0; left--) {
                text.appendCodePoint(Integer.parseInt(words.nextToken()));
            }
            if ((type == char.class || type == Character.class) && text.length() == 1) {
                return text.charAt(0);
            }
            return type == char[].class ? text.toString().toCharArray() : text.toString();
        }
        if (tag.equals("l") || tag.equals("m")) {
            Class<?> item = type instanceof Class ? ((Class<?>) type).getComponentType() : null;
            Type listed = type instanceof ParameterizedType ? ((ParameterizedType) type).getActualTypeArguments()[0] : null;
            List<Object> items = new ArrayList<>();
            Object array = item == null ? null : Array.newInstance(item, Integer.parseInt(word));
            for (int at = 0; at < Integer.parseInt(word); at++) {
                if (item == null) {
                    items.add(read(listed));
                } else {
                    Array.set(array, at, read(item));
                }
            }
            return item == null ? items : array;
        }
        if (tag.equals("n") || tag.equals("b")) {
            return tag.equals("n") ? null : word.equals("1");
        }
        return number(type, word, tag.equals("i"));
    }

    /** An integer that the type cannot hold comes out wider, and then the call throws. */
    private static Object number(Type type, String word, boolean isInteger) {
        boolean isSingle = type == float.class || type == Float.class;
        if (type == BigDecimal.class) {
            return new BigDecimal(word);
        }
        if (!isInteger || isSingle || type == double.class || type == Double.class) {
            Number real = isSingle ? (Number) Float.valueOf(word) : (Number) Double.valueOf(word);
            if (isInteger && !new BigDecimal(real.doubleValue()).toPlainString().equals(word)) {
                throw new IllegalArgumentException("the argument " + word + " does not fit the type of its parameter");
            }
            return real;
        }
        BigInteger number = new BigInteger(word);
        if (type == BigInteger.class || number.bitLength() > 63) {
            return number;
        }
        return type == long.class || type == Long.class || number.bitLength() > 31 ? (Object) number.longValue() : (Object) number.intValue();
    }

    private static void write(Object value, StringBuilder reply) {
        if (value == null || value instanceof Boolean) {
            reply.append(value == null ? " n 0" : (Boolean) value ? " b 1" : " b 0");
        } else if (value instanceof Number) {
            reply.append(value instanceof Float ? " g " : value instanceof Double ? " f " : " i ");
            reply.append(value instanceof BigDecimal ? ((BigDecimal) value).toPlainString() : value);
        } else if (value instanceof CharSequence || value instanceof Character || value instanceof char[]) {
            String text = value instanceof char[] ? new String((char[]) value) : value.toString();
            reply.append(" s ").append(text.codePointCount(0, text.length()));
            for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
                reply.append(' ').append(text.codePointAt(at));
            }
        } else if (value.getClass().isArray()) {
            reply.append(" l ").append(Array.getLength(value));
            for (int at = 0; at < Array.getLength(value); at++) {
                write(Array.get(value, at), reply);
            }
        } else if (value instanceof Map.Entry) {
            write(new Object[] {((Map.Entry<?, ?>) value).getKey(), ((Map.Entry<?, ?>) value).getValue()}, reply);
        } else if (value instanceof Map) {
            writeItems(" m ", ((Map<?, ?>) value).entrySet().iterator(), Long.MAX_VALUE, reply);
        } else if (value instanceof Collection) {
            writeItems(" l ", ((Collection<?>) value).iterator(), Long.MAX_VALUE, reply);
        } else if (value instanceof BaseStream) {
            writeItems(" z ", ((BaseStream<?, ?>) value).iterator(), take + 1L, reply);
        } else {
            reply.append(" x ").append(value.getClass().getName());
        }
    }

    private static void writeItems(String tag, Iterator<?> items, long most, StringBuilder reply) {
        StringBuilder written = new StringBuilder();
        long count = 0;
        for (; count < most && items.hasNext(); count++) {
            write(items.next(), written);
        }
        reply.append(tag).append(count).append(written);
    }
}
