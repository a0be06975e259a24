import java.util.List;

/** A bot for Three of a Crime. Player.java says all that it knows. */
public class Bot extends Player {
    @Override
    public List<String> makeGuess() {
        // YOUR IDEAS GO HERE. For now it makes any guess that nobody has made.
        // Change run() to runWithNotebook() for notebook.chance(card) and notebook.likeliest().
        // Look at clues. System.out.println shows with --verbose.
        while (true) {
            List<String> guess = sample(suspects, matchLength);
            if (!wasGuessed(guess)) return guess;
        }
    }

    public static void main(String[] arguments) {
        new Bot().run();
    }
}
