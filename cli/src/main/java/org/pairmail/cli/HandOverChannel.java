package org.pairmail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import jdk.net.ExtendedSocketOptions;

/** The connection between a command and the process that runs it. Each frame is a byte for its kind, a length, and so many bytes. */
final class HandOverChannel implements Closeable {
    static final int PIECE_BYTES = 64 << 10;

    /** More than the arguments that a system passes to a program. */
    private static final int MAX_FRAME_BYTES = 8 << 20;

    private static final int HEAD_BYTES = 1 + Integer.BYTES;

    private final SocketChannel channel;

    /** Only the first must keep its number and meaning in later versions, since it tells them apart. */
    enum Kind {
        /** To the host: the command's {@link ProcessSettings}. */
        SETTINGS,
        /** To the host: a {@link Request}. */
        REQUEST,
        /** To the command: a name. Back: its {@link #identityOf}. */
        FILE,
        /** To the command: the host is willing, and else it hangs up. Back: the command will no longer run by itself. */
        AGREED,
        /** To the command: a wish for standard input. Back: a piece of it, which is empty at its end. */
        INPUT,
        OUTPUT,
        ERROR,
        /** To the command: from now on trouble is only a warning. */
        SUCCEEDED,
        /** To the command: its exit status, in one byte. */
        EXIT
    }

    @SuppressWarnings("ArrayRecordComponent") // Frames are never compared.
    record Frame(Kind kind, byte[] bytes) {
        String text() {
            return new String(bytes, UTF_8);
        }
    }

    /** {@code passphrase} is that of the environment, or empty. */
    record Request(String folder, boolean interactive, String locale, String passphrase, List<String> arguments) {
        private static final int FIELDS = 4;

        /** No argument or variable can hold a NUL. */
        String encode() {
            return String.join(
                    "\0", folder, Boolean.toString(interactive), locale, passphrase, String.join("\0", arguments));
        }

        static Request decode(String text) throws IOException {
            List<String> fields = List.of(text.split("\0", -1));
            if (fields.size() <= FIELDS) {
                throw new IOException("a request lacks its command");
            }
            return new Request(
                    fields.get(0),
                    Boolean.parseBoolean(fields.get(1)),
                    fields.get(2),
                    fields.get(3),
                    fields.subList(FIELDS, fields.size()));
        }

        @Override
        public String toString() {
            return "Request[hidden]";
        }
    }

    HandOverChannel(SocketChannel channel) {
        this.channel = channel;
    }

    /** By the system's word, which the other process cannot choose. */
    boolean isWithUser(String name) throws IOException {
        return channel.getOption(ExtendedSocketOptions.SO_PEERCRED)
                .user()
                .getName()
                .equals(name);
    }

    /**
     * What two processes compare, to know that a name means the same file to both: its device and inode, or those of the folder that it
     * would be made in. It is empty for a pipe, a device, and whatever this process may not read.
     */
    static String identityOf(Path file) throws IOException {
        if (!Files.exists(file)) {
            Path parent = file.toAbsolutePath().getParent();
            String within = parent == null ? "" : identityOf(parent);
            return within.isEmpty() ? "" : within + "/";
        }
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        return attributes.isOther() || attributes.fileKey() == null || !Files.isReadable(file)
                ? ""
                : attributes.fileKey().toString() + Files.isWritable(file);
    }

    void send(Kind kind, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        send(kind, bytes, 0, bytes.length);
    }

    synchronized void send(Kind kind, byte[] bytes, int offset, int length) throws IOException {
        ByteBuffer frame = ByteBuffer.allocate(HEAD_BYTES + length)
                .put((byte) List.of(Kind.values()).indexOf(kind))
                .putInt(length)
                .put(bytes, offset, length)
                .flip();
        while (frame.hasRemaining()) {
            channel.write(frame);
        }
    }

    Frame receive() throws IOException {
        ByteBuffer head = read(HEAD_BYTES);
        int kind = Byte.toUnsignedInt(head.get(0));
        int length = head.getInt(1);
        if (kind >= Kind.values().length || length < 0 || length > MAX_FRAME_BYTES) {
            throw new IOException("that is not a frame");
        }
        return new Frame(Kind.values()[kind], read(length).array());
    }

    Frame receive(Kind expected) throws IOException {
        Frame frame = receive();
        if (frame.kind != expected) {
            throw new IOException("a frame is out of order");
        }
        return frame;
    }

    private ByteBuffer read(int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining()) {
            if (channel.read(bytes) < 0) {
                throw new EOFException("the other process has hung up");
            }
        }
        return bytes;
    }

    /** From any thread. Whoever waits on it fails. */
    @Override
    @SuppressWarnings("EmptyCatch")
    public void close() {
        try {
            channel.close();
        } catch (IOException closedAllTheSame) {
            // Nothing is buffered here.
        }
    }
}
