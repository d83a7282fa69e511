/** Serves the caller of another language of the JVM, whose package is the argument. */
public final class CaddieMain {
    private CaddieMain() {}

    public static void main(String[] arguments) throws Throwable {
        CaddieWords.serve(Class.forName(arguments[0] + ".CaddieCall").getConstructor().newInstance(), "call", false);
    }
}
