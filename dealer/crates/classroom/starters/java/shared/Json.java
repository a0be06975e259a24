import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** As much of JSON as the dealer's messages need. You need not change this file. */
final class Json {
    private static final Json NULL = new Json();

    private Map<String, Json> fields = Collections.emptyMap();
    private List<Json> items = Collections.emptyList();
    /** Of a string, number or boolean. */
    private String text;
    private String line = "null";
    private int start = 0;
    private int end = line.length();

    static Json parse(String line) {
        return new Parser(line).value();
    }

    /** A field that is missing reads as null. */
    Json get(String key) {
        Json field = fields.get(key);
        return field == null ? NULL : field;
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

    double decimal() {
        return Double.parseDouble(text);
    }

    Set<String> keys() {
        return fields.keySet();
    }

    /** The value as JSON. */
    @Override
    public String toString() {
        return line.substring(start, end);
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
        if (value instanceof Map) {
            StringJoiner object = new StringJoiner(",", "{", "}");
            ((Map<?, ?>) value).forEach((key, item) -> object.add(write("" + key) + ":" + write(item)));
            return object.toString();
        }
        if (value instanceof String) {
            StringBuilder quoted = new StringBuilder("\"");
            for (char letter : ((String) value).toCharArray()) {
                if (letter == '"' || letter == '\\') quoted.append('\\');
                if (letter < ' ') quoted.append(String.format("\\u%04x", (int) letter));
                else quoted.append(letter);
            }
            return quoted.append('"').toString();
        }
        return String.valueOf(value);
    }

    private static final class Parser {
        private final String line;
        /** Quicker than charAt until the JVM has compiled this class. */
        private final char[] letters;
        private int place;

        Parser(String line) {
            this.line = line;
            letters = line.toCharArray();
        }

        Json value() {
            Json value = new Json();
            char first = peek();
            int start = place++;
            if (first == '{') {
                value.fields = new LinkedHashMap<>();
                while (peek() != '}') value.fields.put(value().text, value());
                place++;
            } else if (first == '[') {
                value.items = new ArrayList<>();
                while (peek() != ']') value.items.add(value());
                place++;
            } else if (first == '"') {
                value.text = restOfString();
            } else {
                while (",]} ".indexOf(letters[place]) < 0) place++;
                value.text = first == 'n' ? null : line.substring(start, place);
            }
            value.line = line;
            value.start = start;
            value.end = place;
            return value;
        }

        private String restOfString() {
            int start = place;
            while (letters[place] != '"' && letters[place] != '\\') place++;
            String plain = line.substring(start, place);
            if (letters[place] == '"') {
                place++;
                return plain;
            }
            StringBuilder text = new StringBuilder(plain);
            for (char letter = line.charAt(place++); letter != '"'; letter = line.charAt(place++)) {
                if (letter == '\\') {
                    letter = line.charAt(place++);
                    if (letter == 'u') {
                        letter = (char) Integer.parseInt(line.substring(place, place += 4), 16);
                    } else if ("bfnrt".indexOf(letter) >= 0) {
                        letter = "\b\f\n\r\t".charAt("bfnrt".indexOf(letter));
                    }
                }
                text.append(letter);
            }
            return text.toString();
        }

        /** The dealer writes only valid JSON, so separators can be skipped like blanks. */
        private char peek() {
            while (letters[place] == ' ' || letters[place] == ',' || letters[place] == ':') place++;
            return letters[place];
        }
    }
}
