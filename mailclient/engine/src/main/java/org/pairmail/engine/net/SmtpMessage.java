package org.pairmail.engine.net;

import jakarta.mail.internet.InternetAddress;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.plugin.SealedMail;

/**
 * A mail for a server, which is written when it is needed and not held. Its length is the same each time.
 *
 * @param eightBit whether it has bytes outside ASCII, of which an SMTP server has to be told (RFC 6152)
 */
public record SmtpMessage(List<String> recipients, PrivateFiles.Content content, boolean eightBit) {
    public record Measure(long size, boolean eightBit) {}

    public SmtpMessage(List<String> recipients, PrivateFiles.Content content) {
        this(recipients, content, false);
    }

    public static SmtpMessage of(SealedMail.Delivery delivery) {
        return new SmtpMessage(
                Stream.of(delivery.recipients())
                        .map(InternetAddress::getAddress)
                        .toList(),
                delivery::writeTo);
    }

    public Measure measure() throws IOException {
        var meter = new OutputStream() {
            private long size;
            private int allBits;

            @Override
            public void write(int octet) {
                size++;
                allBits |= octet;
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                size += length;
                for (int at = offset; at < offset + length; at++) {
                    allBits |= bytes[at];
                }
            }
        };
        content.writeTo(meter);
        return new Measure(meter.size, (meter.allBits & 0x80) != 0);
    }

    public long size() throws IOException {
        return measure().size();
    }
}
