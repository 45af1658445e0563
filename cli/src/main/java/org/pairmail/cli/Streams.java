package org.pairmail.cli;

import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessMode;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.Options;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.core.io.SavedText;
import org.pairmail.engine.mail.SizeLimit;
import org.pairmail.engine.vault.Profile;
import org.pairmail.mime.MailSize;
import org.pairmail.support.DecryptedFiles;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** IN and OUT: a file, or the standard stream when the name is missing or is a hyphen. */
final class Streams {
    private Streams() {}

    static Optional<Path> named(@Nullable Path file) {
        return Optional.ofNullable(file).filter(path -> !path.toString().equals("-"));
    }

    static InputStream input(@Nullable Path name) throws IOException {
        return input(name, Caller.THIS_PROCESS);
    }

    private static InputStream input(@Nullable Path name, Caller caller) throws IOException {
        Optional<Path> file = named(name);
        if (file.isPresent()) {
            if (Files.isDirectory(file.get())) {
                throw new FileSystemException(file.get().toString(), null, "it is a folder, not a file");
            }
            // This names the cause, which FileInputStream does not; that in turn can read a pipe.
            file.get().getFileSystem().provider().checkAccess(file.get(), AccessMode.READ);
        }
        return new BufferedInputStream(
                file.isPresent() ? new FileInputStream(file.get().toFile()) : caller.input());
    }

    static void output(@Nullable Path name, PrivateFiles.Content content) throws IOException {
        output(name, content, files -> new DecryptedFiles(files.noteFolder()));
    }

    /** For what someone has sent. A file is marked as coming from outside. */
    static void outputReceived(@Nullable Path name, PrivateFiles.Content content) throws IOException {
        output(name, content, UnaryOperator.identity());
    }

    private static void output(@Nullable Path name, PrivateFiles.Content content, UnaryOperator<DecryptedFiles> marking)
            throws IOException {
        Optional<Path> file = named(name);
        if (file.isPresent()) {
            marking.apply(Profile.ofUser(Options.defaults()).decryptedFiles()).write(file.get(), content);
        } else {
            content.writeTo(Terminal.streamFor(FileDescriptor.out));
        }
    }

    /** Text as an editor saved it. A mail is never sent with characters lost. */
    static String text(@Nullable Path name) throws IOException {
        return text(name, Caller.THIS_PROCESS);
    }

    static String text(@Nullable Path name, Caller caller) throws IOException {
        try (InputStream in = input(name, caller)) {
            byte[] bytes = MailSize.readWithin(in, SizeLimit.ofMail());
            SavedText.charsetOf(bytes).newDecoder().decode(ByteBuffer.wrap(bytes));
            return SavedText.decode(bytes);
        } catch (CharacterCodingException e) {
            throw new Failure(
                    ErrorCode.BAD_FILE,
                    named(name).map(Path::toString).orElse("standard input") + " is not UTF-8 text; save it as UTF-8",
                    e);
        }
    }
}
