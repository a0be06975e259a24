import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;

/**
 * Talks to the dealer, and keeps what a seat knows in any game. One object plays many games, one at
 * a time. Read its fields, but do not change them. You need not change this file.
 */
public abstract class Seat {
    static {
        // stdout carries the replies, so System.out goes to stderr.
        System.setOut(System.err);
    }

    /** Your seat, from 0. */
    protected int seat;
    /** How many seats there are. */
    protected int players;
    /** The latest round that you have heard of, from 1. */
    protected int round;
    /** The last round that may be played. */
    protected int maxRounds;
    /** The milliseconds allowed for each reply; 0 if there is no limit. */
    protected int timeoutMs;
    /** The milliseconds on your clock for this game when you were last asked; -1 without a clock. */
    protected int timeLeftMs;
    /** The milliseconds that the clock gains after each reply. */
    protected int incrementMs;
    /** The other seats still playing. */
    protected final List<Integer> opponents = new ArrayList<>();
    /** Random choices that repeat when the run does, as those of Math.random() do not. */
    protected final Random random = new Random();
    /** The dealer's exact chances, on a move or guess of a bot started with runWithNotebook(). */
    protected final DealerNotebook notebook = new DealerNotebook();

    private final String game;
    private final List<String> notes = new ArrayList<>();
    private boolean wantsNotebook;

    /** Each chance is from 0 to 1, and those two mean that it is proven. */
    public static final class DealerNotebook {
        private Json latest = new Json();

        private DealerNotebook() {}

        /** That the card, which is a name or a number, is in the solution. */
        public double chance(Object card) {
            return Double.parseDouble(row(card).get("solution").string());
        }

        /** That the seat holds the card. */
        public double chance(Object card, int seat) {
            return Double.parseDouble(row(card).get("seats").items().get(seat).string());
        }

        /** The cards of the likeliest solution, by name. */
        public List<String> likeliest() {
            return get("likeliest").get("cards").strings();
        }

        /** The same, in a game whose cards are numbers. */
        public List<Integer> likeliestNumbers() {
            return get("likeliest").get("cards").numbers();
        }

        public double likeliestChance() {
            return Double.parseDouble(get("likeliest").get("probability").string());
        }

        private Json row(Object card) {
            Json row = get("cards").get(String.valueOf(card));
            if (row.get("solution").string() != null) return row;
            throw new IllegalArgumentException(card + " is not a card in this game");
        }

        private Json get(String key) {
            if (latest.get("exact").string() != null) return latest.get(key);
            throw new IllegalStateException(
                    "chances come only with a move or guess, after runWithNotebook()");
        }
    }

    Seat(String game) {
        this.game = game;
    }

    /** A game begins: forget the last one. */
    public void gameStart() {}

    /** The game is over. Rank 1 is best. */
    public void gameEnd(List<Integer> ranks, List<Integer> winners) {}

    /** Keeps a line with your next move. Replays show it only to you. */
    protected void noteForReplay(Object text) {
        notes.add(String.valueOf(text));
    }

    /** One of the items, at random. */
    protected final <T> T pick(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }

    /** So many of the items, at random, none twice. */
    protected final <T> List<T> sample(List<T> items, int count) {
        List<T> shuffled = new ArrayList<>(items);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, count);
    }

    /** As run(), and asks the dealer to fill in the notebook. */
    public final void runWithNotebook() {
        wantsNotebook = true;
        run();
    }

    /** Plays until the dealer is done. */
    public final void run() {
        OutputStream replies = new FileOutputStream(FileDescriptor.out);
        BufferedReader messages =
                new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        try {
            for (String line = messages.readLine(); line != null; line = messages.readLine()) {
                Json message = Json.parse(line);
                String fields = receive(message.get("type").string(), message);
                int id = message.get("id").number(0);
                if (id != 0) {
                    if (!notes.isEmpty()) fields += Json.field("note", String.join("\n", notes));
                    notes.clear();
                    String reply = "{\"id\":" + id + fields + "}\n";
                    replies.write(reply.getBytes(StandardCharsets.UTF_8));
                }
            }
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** Takes in the game's own part of game_start. */
    abstract void begin(Json start);

    /** Handles any other message, and gives the fields of the reply if it is a request. */
    abstract String handle(String type, Json message);

    private String receive(String type, Json message) {
        round = message.get("round").number(round);
        timeLeftMs = message.get("time_left_ms").number(timeLeftMs);
        notebook.latest = message.get("notebook");
        switch (type) {
            case "hello":
                List<String> warnings = nearMisses();
                return Json.field("games", Collections.singleton(game))
                        + Json.field("auto_reveal", true)
                        + (wantsNotebook ? Json.field("notebook", true) : "")
                        + (warnings.isEmpty() ? "" : Json.field("sdk_warnings", warnings));
            case "game_start":
                sitDown(message);
                begin(message);
                gameStart();
                return "";
            case "game_end":
                gameEnd(message.get("ranks").numbers(), message.get("winners").numbers());
                return "";
            case "player_exit":
                opponents.remove(Integer.valueOf(message.get("seat").number()));
                return handle(type, message);
            default:
                return handle(type, message);
        }
    }

    /** A warning for each public method that was probably meant to override one, and does not. */
    private List<String> nearMisses() {
        List<Method> own = new ArrayList<>();
        List<Method> hooks = new ArrayList<>();
        try {
            // This leaves out the methods that the bot has overridden.
            for (Method method : getClass().getMethods()) {
                Class<?> owner = method.getDeclaringClass();
                int skipped = Modifier.STATIC | Modifier.FINAL;
                if (owner == Object.class || (method.getModifiers() & skipped) != 0) continue;
                boolean isStarters = owner == Seat.class || owner.getSuperclass() == Seat.class;
                (isStarters ? hooks : own).add(method);
            }
        } catch (LinkageError unused) {
            // A method names a class that is missing, which does no harm until it is called.
        }
        List<String> warnings = new ArrayList<>();
        for (Method method : own) {
            for (Method hook : hooks) {
                if (!isNear(method.getName(), hook.getName())) continue;
                warnings.add(getClass().getName() + "." + signature(method)
                        + " overrides nothing; did you mean " + signature(hook) + "?");
            }
        }
        Collections.sort(warnings);
        return warnings;
    }

    private static String signature(Method method) {
        List<String> types = new ArrayList<>();
        for (Class<?> type : method.getParameterTypes()) types.add(type.getSimpleName());
        return method.getName() + "(" + String.join(", ", types) + ")";
    }

    /** Whether the name is the hook's in another style, in another order, or with one slip. */
    private static boolean isNear(String name, String hook) {
        return !Collections.disjoint(variants(name), variants(hook));
    }

    private static Set<String> variants(String name) {
        String word = name.toLowerCase(Locale.ROOT).replace("_", "");
        if (word.startsWith("on")) word = word.substring(2);
        char[] letters = word.toCharArray();
        Arrays.sort(letters);
        Set<String> variants = new HashSet<>(Arrays.asList(word, new String(letters)));
        for (int place = 0; place < word.length(); place++) {
            variants.add(new StringBuilder(word).deleteCharAt(place).toString());
        }
        return variants;
    }

    private void sitDown(Json start) {
        seat = start.get("seat").number();
        players = start.get("players").number();
        round = 0;
        maxRounds = start.get("max_rounds").number();
        timeoutMs = start.get("timeout_ms").number(0);
        timeLeftMs = start.get("game_time_ms").number(-1);
        incrementMs = start.get("increment_ms").number(0);
        notes.clear();
        random.setSeed(start.get("seed").number());
        opponents.clear();
        for (int other = 0; other < players; other++) {
            if (other != seat) opponents.add(other);
        }
    }
}
