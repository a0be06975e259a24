/** A bot for Cluedo. Player.java says all that it knows and what else you can override. */
public class Bot extends Player {
    @Override
    public Move makeMove() {
        // YOUR IDEAS GO HERE. For now it asks anyone about all the cards that it has not seen.
        // Change run() to runWithNotebook() for notebook.chance(card) and notebook.likeliest().
        // Override otherPlayerQuestion to learn from others. System.out.println shows with --verbose.
        if (unseen.size() == hidden) return guess(unseen);
        return ask(pick(opponents), unseen);
    }

    public static void main(String[] arguments) {
        new Bot().run();
    }
}
