//! The log store, and searching logs.

catalog! {
    no_log_store():
        "this admin has no log store",
        "此调度中心没有配置日志存储";
    log_store_slow():
        "it is not keeping up",
        "它的写入速度跟不上";
    log_store_failing(cause):
        "the log store cannot be written: {cause}. Runs go on, and their logs wait on the executors",
        "无法写入日志存储：{cause}。任务照常运行，日志暂存在执行器上";
    log_store_unreadable(cause):
        "the log store cannot be read: {cause}",
        "无法读取日志存储：{cause}";
    log_object_unreadable(name, cause):
        "the log store's object {name} cannot be read: {cause}",
        "无法读取日志存储中的对象 {name}：{cause}";
    executor_not_searched(executor, cause):
        "the executor {executor} was not searched: {cause}",
        "未能搜索执行器 {executor}：{cause}";
    does_not_answer():
        "it does not answer",
        "它没有响应";
    stock_executors_not_searched(groups):
        "stock executors cannot be searched, so for those of {groups} only the admin's copies were searched. A log store or a bridge makes all their logs searchable",
        "原版执行器不支持搜索，因此对于 {groups} 的这类执行器，只搜索了调度中心保存的副本。配置日志存储或使用桥接后，它们的全部日志都可以搜索";
    departed_executors_not_searched(executors):
        "the logs on executors that have left were not searched: {executors}. A log store keeps them searchable",
        "未搜索已离开的执行器上的日志：{executors}。配置日志存储后，这些日志仍可搜索";
    too_many_searches(limit):
        "{limit} other searches are under way on this admin; try again in a moment",
        "此调度中心已有 {limit} 个搜索在进行，请稍后再试";
    no_job_to_search(job):
        "there is no job {job}; give its id, or group/name",
        "没有任务 {job}；请填写任务 ID 或“分组/名称”";
    not_a_search_cursor():
        "must be the `next` of an earlier page of this search",
        "必须是这次搜索上一页返回的 next";
    duty_fetching_logs():
        "fetching logs",
        "拉取日志";
    duty_merging_logs():
        "merging the log store's objects",
        "合并日志存储中的对象";
}
