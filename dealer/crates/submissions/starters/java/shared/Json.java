import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** As much of JSON as the dealer's messages need. You need not change this file. */
final class Json {
    private final Map<String, Json> fields = new HashMap<>();
    private final List<Json> items = new ArrayList<>();
    /** Of a string, number or boolean. The names of cards never have escapes, so none is undone. */
    private String text;

    static Json parse(String line) {
        return new Parser(line).value();
    }

    /** A field that is missing reads as null. */
    Json get(String key) {
        return fields.containsKey(key) ? fields.get(key) : new Json();
    }

    List<Json> items() {
        return items;
    }

    String string() {
        return text;
    }

    int number(int ifNull) {
        return text == null ? ifNull : Integer.parseInt(text);
    }

    int number() {
        return Integer.parseInt(text);
    }

    boolean isTrue() {
        return "true".equals(text);
    }

    List<String> strings() {
        List<String> strings = new ArrayList<>();
        for (Json item : items) strings.add(item.string());
        return Collections.unmodifiableList(strings);
    }

    List<Integer> numbers() {
        List<Integer> numbers = new ArrayList<>();
        for (Json item : items) numbers.add(item.number());
        return Collections.unmodifiableList(numbers);
    }

    /** A field of a reply, with the comma that goes before it. */
    static String field(String key, Object value) {
        return "," + write(key) + ":" + write(value);
    }

    private static String write(Object value) {
        if (value instanceof Collection) {
            StringJoiner list = new StringJoiner(",", "[", "]");
            for (Object item : (Collection<?>) value) list.add(write(item));
            return list.toString();
        }
        if (value instanceof String) {
            return '"' + ((String) value).replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        }
        return String.valueOf(value);
    }

    private static final class Parser {
        private final String line;
        private int place;

        Parser(String line) {
            this.line = line;
        }

        Json value() {
            Json value = new Json();
            char first = peek();
            int start = place++;
            if (first == '{') {
                while (peek() != '}') value.fields.put(value().text, value());
                place++;
            } else if (first == '[') {
                while (peek() != ']') value.items.add(value());
                place++;
            } else if (first == '"') {
                while (line.charAt(place) != '"') place += line.charAt(place) == '\\' ? 2 : 1;
                value.text = line.substring(start + 1, place++);
            } else {
                while (",]} ".indexOf(line.charAt(place)) < 0) place++;
                value.text = first == 'n' ? null : line.substring(start, place);
            }
            return value;
        }

        /** The dealer writes only valid JSON, so separators can be skipped like blanks. */
        private char peek() {
            while (" ,:".indexOf(line.charAt(place)) >= 0) place++;
            return line.charAt(place);
        }
    }
}
