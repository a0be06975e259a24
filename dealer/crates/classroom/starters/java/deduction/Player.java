import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A player of Deduction. Only makeAccusation is required. Seat.java has more fields. You need not
 * change this file.
 */
public abstract class Player extends Seat {
    /** The refuter of an accusation that no seat could refute. */
    public static final int NOBODY = -1;

    /** Every card of a category. */
    protected List<String> people, weapons, locations;
    /** Your cards. */
    protected List<String> hand;
    /** How many cards each seat holds. */
    protected List<Integer> handSizes;

    private final Set<String> seen = new HashSet<>();

    protected Player() {
        super("deduction");
    }

    /** It is your turn: name a person, a weapon and a location. */
    public abstract Accusation makeAccusation();

    /** Choose which of the options, the named cards that you hold, to show. There are 2 or 3. */
    public String checkAccusation(int accuser, Accusation accusation, List<String> options) {
        return pick(options);
    }

    /** What came of your accusation. If the refuter is NOBODY, the card is null. */
    public void accusationRefuted(Accusation accusation, int refuter, String card) {}

    /**
     * What came of another seat's accusation. The seats between the accuser and the refuter hold
     * none of its cards. The card is null unless you showed it.
     */
    public void otherPlayerAccusation(
            int accuser, Accusation accusation, int refuter, String card) {}

    /** The rounds are used up: name the solution. */
    public Accusation forcedGuess() {
        return returned("makeAccusation", makeAccusation());
    }

    /** Those of the cards that you neither hold nor have been shown. */
    protected final List<String> unseen(List<String> cards) {
        List<String> unseen = new ArrayList<>(cards);
        unseen.removeAll(seen);
        return unseen;
    }

    @Override
    final void begin(Json start) {
        people = start.get("deck").get("person").strings();
        weapons = start.get("deck").get("weapon").strings();
        locations = start.get("deck").get("location").strings();
        hand = start.get("hand").strings();
        handSizes = start.get("hand_sizes").numbers();
        seen.clear();
        seen.addAll(hand);
    }

    @Override
    final String handle(String type, Json message) {
        switch (type) {
            case "make_accusation":
                return fields(returned("makeAccusation", makeAccusation()));
            case "forced_guess":
                return fields(returned("forcedGuess", forcedGuess()));
            case "check_accusation":
                List<String> options = message.get("options").strings();
                if (options.size() < 2) {
                    return Json.field("card", options.isEmpty() ? null : options.get(0));
                }
                int accuser = message.get("accuser").number();
                String card = checkAccusation(accuser, named(message), options);
                return Json.field("card", returned("checkAccusation", card));
            case "refuted":
            case "other_accusation":
                record(message.get("accuser").number(seat), message);
                return "";
            default:
                return "";
        }
    }

    private void record(int accuser, Json notice) {
        int refuter = notice.get("refuter").number(NOBODY);
        String card = notice.get("card").string();
        if (card != null) seen.add(card);
        if (accuser == seat) {
            accusationRefuted(named(notice), refuter, card);
        } else {
            otherPlayerAccusation(accuser, named(notice), refuter, card);
        }
    }

    private static Accusation named(Json message) {
        Json cards = message.get("accusation");
        return new Accusation(
                cards.get("person").string(),
                cards.get("weapon").string(),
                cards.get("location").string());
    }

    private static String fields(Accusation accusation) {
        return Json.field("person", accusation.person)
                + Json.field("weapon", accusation.weapon)
                + Json.field("location", accusation.location);
    }

    private static <T> T returned(String method, T result) {
        if (result == null) throw new NullPointerException(method + "() returned null");
        return result;
    }
}
