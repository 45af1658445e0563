package org.pairmail.engine.store;

import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.apache.lucene.store.BufferedIndexInput;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FilterDirectory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.IndexOutput;
import org.apache.lucene.store.OutputStreamIndexOutput;
import org.pairmail.core.io.FileRetry;
import org.pairmail.support.Tokens;

/**
 * Lucene's files, each as a random id and then sealed blocks, so that any place in one can be read. A block is bound to
 * its file and its number; Lucene's own footers show a file that was cut short.
 */
final class SealedDirectory extends FilterDirectory {
    private static final int ID_BYTES = 16;
    private static final int BLOCK_BYTES = 8 << 10;
    private static final int SEALED_BLOCK_BYTES = BLOCK_BYTES + StoreCipher.OVERHEAD;

    private final StoreCipher cipher;

    SealedDirectory(Directory files, StoreCipher cipher) {
        super(files);
        this.cipher = cipher;
    }

    @Override
    public long fileLength(String name) throws IOException {
        return plainLength(in.fileLength(name));
    }

    @Override
    public void rename(String from, String to) throws IOException {
        FileRetry.run(() -> {
            in.rename(from, to);
            return true;
        });
    }

    private static long plainLength(long sealedLength) {
        long blocks = (sealedLength - ID_BYTES + SEALED_BLOCK_BYTES - 1) / SEALED_BLOCK_BYTES;
        return Math.max(0, sealedLength - ID_BYTES - blocks * StoreCipher.OVERHEAD);
    }

    private static String place(String fileId, long block) {
        return "index " + fileId + " " + block;
    }

    @Override
    public IndexOutput createOutput(String name, IOContext context) throws IOException {
        return sealing(in.createOutput(name, context));
    }

    @Override
    public IndexOutput createTempOutput(String prefix, String suffix, IOContext context) throws IOException {
        return sealing(in.createTempOutput(prefix, suffix, context));
    }

    private IndexOutput sealing(IndexOutput file) throws IOException {
        String fileId = Tokens.random(ID_BYTES);
        file.writeBytes(HexFormat.of().parseHex(fileId), ID_BYTES);
        return new OutputStreamIndexOutput(file.getName(), file.getName(), new Blocks(file, fileId), BLOCK_BYTES);
    }

    @Override
    public IndexInput openInput(String name, IOContext context) throws IOException {
        IndexInput file = in.openInput(name, context);
        try {
            byte[] fileId = new byte[ID_BYTES];
            file.readBytes(fileId, 0, ID_BYTES);
            return new Opening(file, HexFormat.of().formatHex(fileId));
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    private final class Blocks extends OutputStream {
        private final IndexOutput file;
        private final String fileId;
        private final ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES);
        private long number;

        Blocks(IndexOutput file, String fileId) {
            this.file = file;
            this.fileId = fileId;
        }

        @Override
        public void write(int b) throws IOException {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            int done = 0;
            while (done < length) {
                int count = Math.min(length - done, block.remaining());
                block.put(bytes, offset + done, count);
                done += count;
                if (!block.hasRemaining()) {
                    emit();
                }
            }
        }

        private void emit() throws IOException {
            byte[] sealed = cipher.seal(place(fileId, number++), block.array(), 0, block.position());
            block.clear();
            file.writeBytes(sealed, sealed.length);
        }

        @Override
        public void close() throws IOException {
            try (file) {
                if (block.position() > 0) {
                    emit();
                }
            }
        }
    }

    private final class Opening extends BufferedIndexInput {
        private final String fileId;
        private IndexInput file;
        private long number = -1;
        private byte[] block = {};

        Opening(IndexInput file, String fileId) {
            super(file.toString());
            this.file = file;
            this.fileId = fileId;
        }

        @Override
        protected void readInternal(ByteBuffer target) throws IOException {
            long position = getFilePointer();
            if (position + target.remaining() > length()) {
                throw new EOFException(toString());
            }
            while (target.hasRemaining()) {
                load(position / BLOCK_BYTES);
                int offset = (int) (position % BLOCK_BYTES);
                int count = Math.min(target.remaining(), block.length - offset);
                target.put(block, offset, count);
                position += count;
            }
        }

        private void load(long wanted) throws IOException {
            if (wanted != number) {
                file.seek(ID_BYTES + wanted * SEALED_BLOCK_BYTES);
                byte[] sealed = new byte[(int) Math.min(SEALED_BLOCK_BYTES, file.length() - file.getFilePointer())];
                file.readBytes(sealed, 0, sealed.length);
                block = cipher.open(place(fileId, wanted), sealed);
                number = wanted;
            }
        }

        @Override
        protected void seekInternal(long position) throws EOFException {
            if (position > length()) {
                throw new EOFException(toString());
            }
        }

        @Override
        public long length() {
            return plainLength(file.length());
        }

        @Override
        public Opening clone() {
            Opening copy = (Opening) super.clone();
            copy.file = file.clone();
            return copy;
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
