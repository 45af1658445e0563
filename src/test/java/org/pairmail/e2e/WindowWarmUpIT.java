package org.pairmail.e2e;

import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.List;
import javafx.stage.Stage;
import javafx.stage.Window;
import org.junit.jupiter.api.Test;
import org.pairmail.desktop.MainWindow;
import org.pairmail.desktop.controls.DesktopServices;
import org.pairmail.engine.vault.Profile;

class WindowWarmUpIT extends WindowCase {
    @Test
    void theMadeUpMailIsNeverSeenOrKept() throws Exception {
        Profile profile = kdc.profile("ann");
        try (WatchService watcher = profile.folder().getFileSystem().newWatchService()) {
            WatchKey deleted = profile.localFolder().register(watcher, ENTRY_DELETE);
            Stage stage = Windows.onUi(() -> {
                Stage shown = new Stage();
                MainWindow window = new MainWindow(shown, DesktopServices.system());
                window.warmUpWhileLocked();
                window.start(profile);
                return shown;
            });

            await(
                    "the warm-up's end",
                    () -> deleted.pollEvents().stream()
                            .anyMatch(event -> event.context().equals(Path.of(".pairmail-warm-up"))));
            assertThat(Windows.onUi(() -> List.copyOf(Window.getWindows()))).containsExactly(stage);
        }
        ui.type("#passphrase", Cli.PASSPHRASE + "\n");

        ui.await("No mail yet");
        assertThat(profile.localFolder().resolve(".pairmail-warm-up")).doesNotExist();
    }
}
