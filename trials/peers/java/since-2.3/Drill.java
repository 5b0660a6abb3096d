import com.google.gson.Gson;
import com.xxl.job.core.context.XxlJobContext;
import com.xxl.job.core.context.XxlJobHelper;
import com.xxl.job.core.executor.impl.XxlJobSimpleExecutor;
import com.xxl.job.core.handler.annotation.XxlJob;
import com.xxl.job.core.log.XxlJobFileAppender;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;

/** The fault drill's stock executor. Its handler keeps the same notes as the native one's. */
public final class Drill {
    private static final Gson JSON = new Gson();

    private record Range(long start, long end) {}

    private record Work(Range millis, int failure_percent) {}

    private record Life(int executor, int life) {}

    private final Life by;
    private final FileOutputStream notes;

    private Drill(Life by, Path folder) throws IOException {
        this.by = by;
        Path file = folder.resolve("%d-%d.jsonl".formatted(by.executor(), by.life()));
        notes = new FileOutputStream(file.toFile(), true);
    }

    /** Arguments: NUMBER ADMIN_URLS APP PORT ADVERTISED_URL DATA_DIR NOTES_DIR. */
    public static void main(String[] args) throws Exception {
        Life by = new Life(Integer.parseInt(args[0]), Integer.parseInt(System.getenv("BELFRY_DRILL_LIFE")));
        int port = Integer.parseInt(args[3]);
        XxlJobSimpleExecutor executor = new XxlJobSimpleExecutor();
        executor.setXxlJobBeanList(List.of(new Drill(by, Path.of(args[6]))));
        executor.setAdminAddresses(args[1]);
        executor.setAppname(args[2]);
        executor.setAccessToken(System.getenv("BELFRY_ACCESS_TOKEN"));
        executor.setPort(port);
        executor.setAddress(args[4]);
        executor.setLogPath(args[5]);
        keepUnsentResultsIn(args[5]);
        executor.start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            executor.destroy();
            // Java would report the signal as a failure.
            Runtime.getRuntime().halt(0);
        }));
        while (!listens(port)) {
            Thread.sleep(50);
        }
        System.out.println("listening on " + port);
        new CountDownLatch(1).await();
    }

    /** 3.3.2 keeps them in /data/applogs whatever its log path, where executors would share them. */
    private static void keepUnsentResultsIn(String folder) throws IllegalAccessException {
        for (Field field : XxlJobFileAppender.class.getDeclaredFields()) {
            if (field.getName().equals("callbackLogPath")) {
                field.setAccessible(true);
                field.set(null, Path.of(folder, "callbacklogs").toString());
            }
        }
    }

    private static boolean listens(int port) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }

    @XxlJob("drill")
    public void run() throws Exception {
        Work work = JSON.fromJson(XxlJobHelper.getJobParam(), Work.class);
        ThreadLocalRandom dice = ThreadLocalRandom.current();
        String ending = "stopped";
        note("started");
        try {
            if (work.millis() != null) {
                Thread.sleep(dice.nextLong(work.millis().start(), work.millis().end()));
            }
            ending = "succeeded";
            if (dice.nextInt(100) < work.failure_percent()) {
                ending = "failed";
                XxlJobHelper.handleFail("it failed, as the dice said");
            }
        } finally {
            note(ending);
        }
    }

    /** Unbuffered, so that kill -9 loses nothing that has happened. */
    private void note(String event) throws IOException, ReflectiveOperationException {
        Map<String, Object> note = Map.of(
                "attempt", attemptId(),
                "job", XxlJobHelper.getJobId(),
                "shard", XxlJobHelper.getShardIndex(),
                "by", by,
                "at", Instant.now().toString(),
                "event", event);
        notes.write((JSON.toJson(note) + "\n").getBytes(StandardCharsets.UTF_8));
    }

    /** Before 3.3, a handler can learn it only from the name of its log file. */
    private static long attemptId() throws ReflectiveOperationException {
        XxlJobContext context = XxlJobContext.getXxlJobContext();
        try {
            return (Long) XxlJobContext.class.getMethod("getLogId").invoke(context);
        } catch (NoSuchMethodException older) {
            String log = (String) XxlJobContext.class.getMethod("getJobLogFileName").invoke(context);
            return Long.parseLong(Path.of(log).getFileName().toString().replace(".log", ""));
        }
    }
}
