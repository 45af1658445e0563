package org.pairmail.benchmarks;

import com.exceptionfactory.jagged.RecipientStanzaReader;
import com.exceptionfactory.jagged.RecipientStanzaWriter;
import com.exceptionfactory.jagged.framework.stream.StandardDecryptingChannelFactory;
import com.exceptionfactory.jagged.framework.stream.StandardEncryptingChannelFactory;
import com.exceptionfactory.jagged.x25519.X25519KeyPairGenerator;
import com.exceptionfactory.jagged.x25519.X25519RecipientStanzaReaderFactory;
import com.exceptionfactory.jagged.x25519.X25519RecipientStanzaWriterFactory;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.ArrayList;
import java.util.List;

/** age's format with X25519 recipients, by Jagged. */
final class JaggedContender implements Contender {
    private final List<RecipientStanzaWriter> writers = new ArrayList<>();
    private final List<RecipientStanzaReader> readers = new ArrayList<>();
    private final StandardEncryptingChannelFactory encrypting = new StandardEncryptingChannelFactory();
    private final StandardDecryptingChannelFactory decrypting = new StandardDecryptingChannelFactory();
    private final ByteBuffer buffer = ByteBuffer.wrap(new byte[BUFFER_BYTES]);

    JaggedContender(int count) throws GeneralSecurityException {
        X25519KeyPairGenerator generator = new X25519KeyPairGenerator();
        for (int i = 0; i < count; i++) {
            KeyPair pair = generator.generateKeyPair();
            writers.add(X25519RecipientStanzaWriterFactory.newRecipientStanzaWriter(
                    pair.getPublic().toString()));
            if (i == count / 2) {
                readers.add(X25519RecipientStanzaReaderFactory.newRecipientStanzaReader(
                        pair.getPrivate().toString()));
            }
        }
    }

    /** Jagged reads no header past 64 KiB, and a recipient takes 98 bytes of it. */
    @Override
    public boolean opensItsOwn() {
        return 98 * writers.size() < (64 << 10);
    }

    static String newRecipient() throws GeneralSecurityException {
        return new X25519KeyPairGenerator().generateKeyPair().getPublic().toString();
    }

    @Override
    public void seal(byte[] text, OutputStream out) throws IOException, GeneralSecurityException {
        try (WritableByteChannel channel = encrypting.newEncryptingChannel(Channels.newChannel(out), writers)) {
            for (ByteBuffer rest = ByteBuffer.wrap(text); rest.hasRemaining(); ) {
                channel.write(rest);
            }
        }
    }

    @Override
    public void open(byte[] sealed, OutputStream out) throws IOException, GeneralSecurityException {
        try (ReadableByteChannel channel =
                decrypting.newDecryptingChannel(Channels.newChannel(new ByteArrayInputStream(sealed)), readers)) {
            while (channel.read(buffer.clear()) >= 0) {
                out.write(buffer.array(), buffer.arrayOffset(), buffer.position());
            }
        }
    }
}
