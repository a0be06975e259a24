import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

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
    /** The other seats still playing. */
    protected final List<Integer> opponents = new ArrayList<>();
    /** Random choices that repeat when the run does, as those of Math.random() do not. */
    protected final Random random = new Random();

    private final String game;

    Seat(String game) {
        this.game = game;
    }

    /** A game begins: forget the last one. */
    public void gameStart() {}

    /** The game is over. Rank 1 is best. */
    public void gameEnd(List<Integer> ranks, List<Integer> winners) {}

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
        switch (type) {
            case "hello":
                return Json.field("games", Collections.singleton(game))
                        + Json.field("auto_reveal", true);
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

    private void sitDown(Json start) {
        seat = start.get("seat").number();
        players = start.get("players").number();
        round = 0;
        maxRounds = start.get("max_rounds").number();
        timeoutMs = start.get("timeout_ms").number(0);
        random.setSeed(start.get("seed").number());
        opponents.clear();
        for (int other = 0; other < players; other++) {
            if (other != seat) opponents.add(other);
        }
    }
}
