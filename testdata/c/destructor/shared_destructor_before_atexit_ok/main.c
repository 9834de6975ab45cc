void meter_tick(void);

int run(void)
{
    meter_tick();
    return 0;
}
